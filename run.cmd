@echo off
rem What `make run` does, for Windows: install into .venv if need be, then start Reseed with any arguments.
setlocal
set "VENV=%~dp0.venv"
if defined PYTHON goto named
set "PYTHON=py -3"
py -3 --version >nul 2>nul
if not %errorlevel%==0 set "PYTHON=python"

:named
if exist "%VENV%\Scripts\pip.exe" goto check
%PYTHON% -c "import sys; sys.exit(sys.version_info < (3, 11))"
if not %errorlevel%==0 goto old
%PYTHON% -m venv "%VENV%"
if not %errorlevel%==0 exit /b 1

:check
if not exist "%VENV%\run-ready" goto install
fc /b "%~dp0requirements.txt" "%VENV%\run-ready" >nul 2>nul
if %errorlevel%==0 goto run

:install
"%VENV%\Scripts\python.exe" -m pip install --no-compile -e "%~dp0."
if not %errorlevel%==0 exit /b 1
"%VENV%\Scripts\python.exe" -m reseed.precompile
copy /y /b "%~dp0requirements.txt" "%VENV%\run-ready" >nul

:run
"%VENV%\Scripts\python.exe" -m reseed %*
exit /b %errorlevel%

:old
echo Reseed needs Python 3.11 or newer. Install it, or name one, as in: set PYTHON=py -3.12
exit /b 1
