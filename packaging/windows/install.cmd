@echo off
rem Open studies and packs with capreview, for this user. "install.cmd --remove" undoes it.
setlocal DisableDelayedExpansion
set "classes=HKCU\Software\Classes"
set "capreview_app=%~dp0capreview-app.exe"
if "%~1"=="--remove" (
    for %%k in (.capreview .capbundle capreview.file) do reg delete "%classes%\%%k" /f >nul
    exit /b
)
if not exist "%capreview_app%" goto refuse
rem In a registered command, a percent sign begins a placeholder.
set capreview_app| find "%%" >nul
if not errorlevel 1 goto refuse

for %%k in (.capreview .capbundle) do reg add "%classes%\%%k" /ve /d capreview.file /f >nul
reg add "%classes%\capreview.file" /ve /d "capreview study or pack" /f >nul
rem The outer quotes are hidden from cmd, so that it sees the path between the inner ones.
reg add "%classes%\capreview.file\DefaultIcon" /ve /f /d ^"\"%capreview_app%\",0^" >nul
reg add "%classes%\capreview.file\shell\open\command" /ve /f /d ^"\"%capreview_app%\" \"%%1\"^" >nul
echo capreview now opens .capreview and .capbundle files.
exit /b 0

:refuse
echo Unpack the whole archive in a folder whose path has no percent sign, and run this from there.
pause
exit /b 1
