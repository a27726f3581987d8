; Puts the `codalus` command into a folder that Windows has on every user's PATH, so that PATH itself stays untouched.
!include LogicLib.nsh
!define CODALUS_COMMAND "$LOCALAPPDATA\Microsoft\WindowsApps\codalus.cmd"

!macro customInstall
  ; The variable keeps the user's name, which may have letters outside the console's code page, out of the file.
  StrLen $0 "$LOCALAPPDATA"
  StrCpy $1 "$INSTDIR" $0
  ${If} $1 == "$LOCALAPPDATA"
    StrCpy $1 "$INSTDIR" "" $0
    StrCpy $1 "%LOCALAPPDATA%$1"
  ${Else}
    StrCpy $1 "$INSTDIR"
  ${EndIf}
  FileOpen $0 "${CODALUS_COMMAND}" w
  FileWrite $0 '@"$1\resources\bin\codalus.cmd" %*$\r$\n'
  FileClose $0
!macroend

!macro customUnInstall
  Delete "${CODALUS_COMMAND}"
!macroend
