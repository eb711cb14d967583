; Installs for the user alone. It removes only what it wrote, by name. installer.py builds it.
Target amd64-unicode
!ifdef QUICK
    SetCompress off
!else
    SetCompressor /SOLID lzma
    SetCompressorDictSize 32
!endif
!include MUI2.nsh
!include WinVer.nsh

Name Dialogic
OutFile "${TO}"
InstallDir "$LOCALAPPDATA\Programs\Dialogic"
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off
BrandingText "Dialogic ${VERSION}"
VIProductVersion "${VERSION}.0"

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Dialogic"
!define CLASSES "Software\Classes"
!define PYTHON '"$INSTDIR\runtime\python.exe" -I'
InstallDirRegKey HKCU "${ENTRY}" InstallLocation

!define MUI_ICON "${FROM}/icon.ico"
!define MUI_UNICON "${FROM}/icon.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${FROM}/panel.bmp"
!define MUI_WELCOMEPAGE_TITLE "Dialogic ${VERSION}"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_TITLE "$(Installed)"
!define MUI_FINISHPAGE_TEXT "$(WhereNext)"
!define MUI_FINISHPAGE_RUN "$INSTDIR\Dialogic.exe"
!define MUI_FINISHPAGE_RUN_TEXT "$(OpenNow)"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(Removing)"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE Italian  ; the first serves for any other language of Windows
!insertmacro MUI_LANGUAGE English

!macro Words NAME ITALIAN ENGLISH
    LangString ${NAME} ${LANG_ITALIAN} "${ITALIAN}"
    LangString ${NAME} ${LANG_ENGLISH} "${ENGLISH}"
!macroend
!insertmacro Words Welcome \
    "Dialogic sarà installato solo per te. Non servono Internet né un amministratore.$\n$\nSe c'è già una versione, sarà chiusa e sostituita. I tuoi studi non vengono toccati." \
    "Dialogic will be installed for you alone. It needs no Internet and no administrator.$\n$\nIf a version is there already, it is closed and replaced. Your studies are not touched."
!insertmacro Words Installed "Dialogic è installato" "Dialogic is installed"
!insertmacro Words WhereNext \
    "Lo trovi nel menu Start. Si apre nel browser, ma lavora sul tuo computer." \
    "You will find it in the Start menu. It opens in the browser, but works on your computer."
!insertmacro Words OpenNow "Apri Dialogic adesso" "Open Dialogic now"
!insertmacro Words Removing \
    "Dialogic sarà rimosso. I tuoi studi restano dove sono." \
    "Dialogic will be removed. Your studies stay where they are."
!insertmacro Words StillOpen \
    "Dialogic è ancora in funzione. Premi «Esci» nella sua pagina, o riavvia il computer, e riprova." \
    "Dialogic is still running. Press “Quit” on its page, or restart the computer, and try again."
!insertmacro Words Taken \
    "$INSTDIR ha già una cartella runtime o licences, che non è di Dialogic." \
    "$INSTDIR already has a runtime or licences folder, which is not Dialogic's."
!insertmacro Words TooOld "Serve Windows 10 o successivo." "Windows 10 or later is needed."
!insertmacro Words Preparing "Preparo il primo avvio…" "Preparing the first start…"
!insertmacro Words Study "Studio Dialogic" "Dialogic study"

!macro Describe LANGUAGE TEXT
    VIAddVersionKey /LANG=${LANGUAGE} FileDescription "${TEXT}"
    VIAddVersionKey /LANG=${LANGUAGE} FileVersion "${VERSION}"
    VIAddVersionKey /LANG=${LANGUAGE} LegalCopyright "Apache-2.0"
!macroend
!insertmacro Describe ${LANG_ITALIAN} "Installazione di Dialogic"
!insertmacro Describe ${LANG_ENGLISH} "Dialogic setup"

; Sets $0 if a program has the file loaded: Windows then refuses to open it for writing.
!macro NoteIfLoaded FILE
    ${If} ${FileExists} "${FILE}"
        FileOpen $1 "${FILE}" a
        ${If} $1 == ""
            StrCpy $0 loaded
        ${EndIf}
        FileClose $1
    ${EndIf}
!macroend

; The server may be running with no tab open, so it is asked to stop.
!macro StopAndRemove
    StrCpy $2 0
    ${Do}
        StrCpy $0 ""
        !insertmacro NoteIfLoaded "$INSTDIR\runtime\pythonw.exe"
        !insertmacro NoteIfLoaded "$INSTDIR\runtime\python.exe"
        !insertmacro NoteIfLoaded "$INSTDIR\Dialogic.exe"
        ${IfThen} $0 == "" ${|} ${Break} ${|}
        ${If} $2 = 0
            nsExec::Exec '${PYTHON} -m dialogic.desktop --quit'
            Pop $1
        ${EndIf}
        Sleep 500
        IntOp $2 $2 + 1
        ${If} $2 = 40
            StrCpy $2 0
            MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillOpen)" /SD IDCANCEL IDRETRY +2
            Abort "$(StillOpen)"
        ${EndIf}
    ${Loop}
    RMDir /r "$INSTDIR\runtime"
    RMDir /r "$INSTDIR\licences"
    Delete "$INSTDIR\Dialogic.exe"
!macroend

!macro TellExplorer
    System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)'  ; SHCNE_ASSOCCHANGED
!macroend

Function .onInit
    ${IfNot} ${AtLeastWin10}
        MessageBox MB_ICONSTOP "$(TooOld)" /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Section
    ; The uninstaller is written first and removed last, so it marks the folder as ours.
    ${If} ${FileExists} "$INSTDIR\Uninstall Dialogic.exe"
        !insertmacro StopAndRemove
    ${ElseIf} ${FileExists} "$INSTDIR\runtime\*"
    ${OrIf} ${FileExists} "$INSTDIR\licences\*"
        Abort "$(Taken)"
    ${EndIf}
    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\Uninstall Dialogic.exe"
    File "${FROM}/Dialogic.exe"
    SetOutPath "$INSTDIR\licences"
    File /r "${FROM}/licences/*"
    SetOutPath "$INSTDIR\runtime"
    File /r "${FROM}/runtime/*"

    SetOutPath "$PROFILE"  ; where the program starts, so that no browser holds on to its folder
    CreateShortcut "$SMPROGRAMS\Dialogic.lnk" "$INSTDIR\Dialogic.exe"
    WriteRegStr HKCU "${CLASSES}\.dialogic" "" Dialogic.Study
    WriteRegStr HKCU "${CLASSES}\Dialogic.Study" "" "$(Study)"
    WriteRegStr HKCU "${CLASSES}\Dialogic.Study\DefaultIcon" "" "$INSTDIR\Dialogic.exe,0"
    WriteRegStr HKCU "${CLASSES}\Dialogic.Study\shell\open\command" "" '"$INSTDIR\Dialogic.exe" "%1"'
    !insertmacro TellExplorer

    WriteRegStr HKCU "${ENTRY}" DisplayName Dialogic
    WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\Dialogic.exe"
    WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\Uninstall Dialogic.exe"'
    WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\Uninstall Dialogic.exe" /S'
    WriteRegDWORD HKCU "${ENTRY}" NoModify 1
    WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
    SectionGetSize 0 $0
    WriteRegDWORD HKCU "${ENTRY}" EstimatedSize $0

    ; Python compiles what it first imports. Here that has a progress bar, and at a start none.
    DetailPrint "$(Preparing)"
    nsExec::Exec /TIMEOUT=120000 '${PYTHON} -c "import uvicorn, dialogic.workbench.app"'
    Pop $0
SectionEnd

Section Uninstall
    !insertmacro StopAndRemove
    Delete "$SMPROGRAMS\Dialogic.lnk"
    ReadRegStr $0 HKCU "${CLASSES}\.dialogic" ""
    ${IfThen} $0 == Dialogic.Study ${|} DeleteRegKey HKCU "${CLASSES}\.dialogic" ${|}
    DeleteRegKey HKCU "${CLASSES}\Dialogic.Study"
    DeleteRegKey HKCU "${ENTRY}"
    !insertmacro TellExplorer
    ${IfNot} ${FileExists} "$INSTDIR\runtime\*"
        Delete "$INSTDIR\Uninstall Dialogic.exe"
    ${EndIf}
    RMDir "$INSTDIR"
SectionEnd
