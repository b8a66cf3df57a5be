# Takes out what install.ps1 put in. The work is `habits uninstall`; cards and cases stay.
#Requires -Version 5.1
Set-StrictMode -Version Latest
$ErrorActionPreference = 'Stop'

[string[]] $project = @()
foreach ($flag in $args) {
    switch ($flag) {
        '--project' { $project = @('--project') }
        '--apply' { }
        { $_ -in '-h', '--help' } { 'Usage: ./uninstall.ps1 [--project]'; exit 0 }
        default {
            [Console]::Error.WriteLine("error: unknown option ${flag}: the only one is --project")
            exit 2
        }
    }
}

[bool] $onWindows = $env:OS -eq 'Windows_NT'
[string] $folder = $env:HABITS_BIN_DIR
if (-not $folder) { $folder = Join-Path $(if ($onWindows) { $env:USERPROFILE } else { $env:HOME }) '.local/bin' }
[string] $installed = Join-Path $folder $(if ($onWindows) { 'habits.exe' } else { 'habits' })
[bool] $isThere = Test-Path -LiteralPath $installed -PathType Leaf
[string] $habits = if ($isThere) { $installed } else { $env:HABITS_BINARY }
if (-not $habits) { $habits = Get-Command habits -ErrorAction Ignore | ForEach-Object Source }
if (-not $habits) {
    "There is no habits at $installed or on PATH. If its hook is still in your settings,"
    'take that out with: cargo run -- uninstall --apply'
    exit 0
}

& $habits uninstall @project --apply
if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }
# The user's own hook and other projects may still need the binary.
if (-not $project -and $isThere) {
    Remove-Item -LiteralPath $installed
    "Removed $installed"
    'With the binary gone, the install script is the way back.'
}
