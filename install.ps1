# Builds and installs the binary. The rest of the work is `habits install`.
#Requires -Version 5.1
Set-StrictMode -Version Latest
$ErrorActionPreference = 'Stop'

[string] $usage = @'
Usage: ./install.ps1 [--apply] [--with-gate] [--project] [--mcp]

Installs the habits binary, the /habits skill and its agents.

  --apply      Also register the hook in your settings, and prove that it fires
  --with-gate  Without --apply: print that change to the settings, and leave them alone
  --project    Install for the team, in the project that you run this from
  --mcp        Register the MCP server along with the hook

HABITS_BIN_DIR  Where the binary goes (default: ~/.local/bin)
HABITS_BINARY   A built binary to install, in place of running cargo
'@

function Exit-WithError([string] $Message) {
    [Console]::Error.WriteLine("error: $Message")
    exit 2
}

function Exit-IfFailed {
    if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }
}

[bool] $apply = $false
[bool] $preview = $false
[string[]] $project = @()
[string[]] $mcp = @()
foreach ($flag in $args) {
    switch ($flag) {
        '--apply' { $apply = $true }
        '--with-gate' { $preview = $true }
        '--project' { $project = @('--project') }
        '--mcp' { $mcp = @('--mcp'); $preview = $true }
        { $_ -in '-h', '--help' } { $usage; exit 0 }
        default { Exit-WithError "unknown option ${flag}: see ./install.ps1 --help" }
    }
}

[bool] $onWindows = $env:OS -eq 'Windows_NT'
[string] $homeVariable = if ($onWindows) { 'USERPROFILE' } else { 'HOME' }
[string] $folder = $env:HABITS_BIN_DIR
if (-not $folder) {
    [string] $homeFolder = [Environment]::GetEnvironmentVariable($homeVariable)
    if (-not $homeFolder) { Exit-WithError "$homeVariable is not set, so there is nowhere to install" }
    $folder = Join-Path $homeFolder '.local/bin'
}
[string] $built = $env:HABITS_BINARY
if (-not $built) {
    [string] $cargo = Get-Command cargo -ErrorAction Ignore | ForEach-Object Source
    if (-not $cargo) { Exit-WithError 'cargo is not on PATH: get Rust from https://rustup.rs' }
    # Under a scratch home, rustup would look for its toolchains in the wrong place.
    [string] $owner = $cargo -replace '[\\/]\.cargo[\\/]bin[\\/]cargo(\.exe)?$'
    if (Test-Path -LiteralPath "$owner/.rustup" -PathType Container) {
        if (-not $env:RUSTUP_HOME) { $env:RUSTUP_HOME = Join-Path $owner '.rustup' }
        if (-not $env:CARGO_HOME) { $env:CARGO_HOME = Join-Path $owner '.cargo' }
    }
    # Cargo names the file, wherever CARGO_TARGET_DIR or its own config has it put, and in UTF-8.
    [Text.Encoding] $encoding = [Console]::OutputEncoding
    # Less inlining shortens the build, and no profile can ask for it.
    [string] $flags = "build.rustflags=['-Cllvm-args=--inline-threshold=40']"
    Push-Location -LiteralPath $PSScriptRoot
    try {
        [Console]::OutputEncoding = [Text.UTF8Encoding]::new()
        [string[]] $messages = cargo rustc --release --locked --bin habits --config $flags --message-format json-render-diagnostics
    } finally {
        [Console]::OutputEncoding = $encoding
        Pop-Location
    }
    Exit-IfFailed
    $built = ($messages -like '*"executable":"*' | Select-Object -Last 1 | ConvertFrom-Json).executable
}
if (-not (Test-Path -LiteralPath $built -PathType Leaf)) { Exit-WithError "there is no binary at '$built'" }

$folder = (New-Item -ItemType Directory -Force -Path $folder).FullName
[string] $habits = Join-Path $folder $(if ($onWindows) { 'habits.exe' } else { 'habits' })
[bool] $isThere = Test-Path -LiteralPath $habits
if (-not $isThere -or (Get-FileHash -LiteralPath $built).Hash -ne (Get-FileHash -LiteralPath $habits).Hash) {
    Copy-Item -Force -LiteralPath $built -Destination "$habits.new"
    # A hook or the MCP server may be running the old binary, which Windows lets be renamed and no more.
    if ($isThere) { Move-Item -LiteralPath $habits -Destination "$habits.$PID.old" }
    Move-Item -LiteralPath "$habits.new" -Destination $habits
}
Get-ChildItem -LiteralPath $folder -Filter 'habits.*.old' | Remove-Item -ErrorAction Ignore
"The binary is at $habits`n"

if ($apply) {
    & $habits install @project @mcp --apply
    Exit-IfFailed
    ''
    & $habits doctor --wiring
    exit $LASTEXITCODE
}
& $habits install @project --no-gate --apply
Exit-IfFailed
if ($preview) {
    ''
    # With no terminal to ask at, it only previews.
    '' | & $habits install @project @mcp --with-gate
    Exit-IfFailed
}
