# Does what prefilter.sh does, on Windows without Git Bash, where Claude Code runs a hook in PowerShell 5.1 or later.
# PowerShell is itself slow to start, so this lets every Markdown file through and leaves the rest to the command.

$utf8 = New-Object System.Text.UTF8Encoding $false
$payload = (New-Object System.IO.StreamReader ([Console]::OpenStandardInput()), $utf8).ReadToEnd()
$file = if ($payload -match '"file_path" *: *"([^"]*)"') { $Matches[1] } else { $payload }
if ($file -notmatch '\.md|rules') { exit 0 }

$program = if ($env:RULESCOPE_COMMAND) { $env:RULESCOPE_COMMAND } else { 'rulescope' }
if (Get-Command $program -CommandType Application -ErrorAction SilentlyContinue) {
    # The default would turn every letter outside ASCII into a question mark.
    $global:OutputEncoding = $utf8
    $payload | & $program hook
    exit 0
}

if ($env:CLAUDE_PLUGIN_DATA) {
    $session = if ($payload -match '"session_id" *: *"([A-Za-z0-9_-]{1,64})"') { $Matches[1] } else { 'unknown' }
    $told = [IO.Path]::Combine($env:CLAUDE_PLUGIN_DATA, 'missing-1', $session)
    if (Test-Path -LiteralPath $told) { exit 0 }
    New-Item $told -ItemType File -Force -ErrorAction SilentlyContinue | Out-Null
}
'{"systemMessage":"rulescope: the rulescope command was not found, so the plugin checks nothing. Put it on PATH, or set RULESCOPE_COMMAND to its path."}'
exit 0
