@echo off
rem Opens the workbench on Windows. Closing its window stops the server.
title Dialogic
for %%P in ("py -3" "python") do (
    %%~P -c "import tomllib" >nul 2>nul && set "DIALOGIC_PYTHON=%%~P"
)
if not defined DIALOGIC_PYTHON goto missing
%DIALOGIC_PYTHON% "%~dp0start.py" %*
if errorlevel 1 pause
exit /b

:missing
echo Serve Python 3.11 o successivo: installalo da https://www.python.org/downloads/
echo Python 3.11 or later is needed: install it from https://www.python.org/downloads/
pause
exit /b 1
