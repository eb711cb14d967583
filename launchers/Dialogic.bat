@echo off
rem Opens the workbench on Windows. Its window closes once the server is up. The last Python found is used.
title Dialogic
for %%P in ("py -3" "python" "py -3.14" "py -3.11" "py -3.12" "py -3.13") do (
    %%~P -c "import tomllib" >nul 2>nul && set "DIALOGIC_PYTHON=%%~P"
)
if not defined DIALOGIC_PYTHON goto missing
%DIALOGIC_PYTHON% "%~dp0start.py" %*
if errorlevel 1 pause
exit /b

:missing
echo Serve Python 3.13: installalo da https://www.python.org/downloads/
echo Python 3.13 is needed: install it from https://www.python.org/downloads/
pause
exit /b 1
