; Dialogic.exe, which starts the bundled Python with no console. installer.py builds it.
Target amd64-unicode
!include FileFunc.nsh
!include LogicLib.nsh

Name Dialogic
Caption Dialogic
OutFile "${FROM}/Dialogic.exe"
Icon "${FROM}/icon.ico"
RequestExecutionLevel user
ManifestDPIAware true
SilentInstall silent
VIProductVersion "${VERSION}.0"
VIAddVersionKey FileDescription Dialogic
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "Apache-2.0"

!define LOG "$LOCALAPPDATA\dialogic\workbench.log"

!macro Unset NAME
    ReadEnvStr $0 ${NAME}
    ${If} $0 != ""
        System::Call 'kernel32::SetEnvironmentVariable(t "${NAME}", p 0)'
    ${EndIf}
!macroend

Section
    ; With -I, Python ignores the registry, the user's packages, and all its variables but these.
    !insertmacro Unset PYTHONEXECUTABLE
    !insertmacro Unset __PYVENV_LAUNCHER__
    ${GetParameters} $1
    StrCpy $0 "none"
    ExecWait '"$EXEDIR\runtime\pythonw.exe" -I -m dialogic.desktop $1' $0

    ; With 2 and 3 it has shown a message of its own.
    ${If} $0 == 0
    ${OrIf} $0 == 2
    ${OrIf} $0 == 3
        SetErrorLevel $0
        Quit
    ${EndIf}
    CreateDirectory "$LOCALAPPDATA\dialogic"
    ${GetTime} "" L $2 $3 $4 $5 $6 $7 $8
    FileOpen $1 "${LOG}" a
    FileSeek $1 0 END
    FileWrite $1 "$4-$3-$2 $6:$7:$8 Dialogic ${VERSION}: Python's exit status was $0$\r$\n$\r$\n"
    FileClose $1
    MessageBox MB_ICONSTOP|MB_SETFOREGROUND "\
        Dialogic non è riuscito ad avviarsi, o si è fermato. I tuoi studi restano dove sono. \
        Se succede ancora, installalo di nuovo.$\n$\n\
        Dialogic could not start, or has stopped. Your studies stay where they are. \
        If it happens again, install it again.$\n$\n${LOG}"
    SetErrorLevel 1
SectionEnd
