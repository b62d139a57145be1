"""The real .NET SDK, from scripts/install-dotnet or from the PATH. Nothing here needs NuGet."""

import json
import shutil
import subprocess
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import pytest

from support.repository import environment

_INSTALLED = Path(__file__).parents[2] / ".tools" / "dotnet" / "lib" / "dotnet" / "dotnet"
_FOUND = _INSTALLED if _INSTALLED.exists() else shutil.which("dotnet")
ROOT = Path(_FOUND or _INSTALLED).resolve().parent
PROGRAM = ROOT / "dotnet"
SDK = max(ROOT.glob("sdk/10.*"), default=ROOT / "sdk" / "none")
VARIABLES = {
    "DOTNET_ROOT": str(ROOT),
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    "DOTNET_NOLOGO": "1",
    "DOTNET_GENERATE_ASPNET_CERTIFICATE": "0",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    # No server outlives its test, and no short process pays for profiling or for spinning.
    "MSBUILDDISABLENODEREUSE": "1",
    "UseSharedCompilation": "false",
    "DOTNET_TieredPGO": "0",
    "DOTNET_TC_CallCounting": "0",
    "DOTNET_gcServer": "0",
    "DOTNET_ThreadPool_UnfairSemaphoreSpinLimit": "0",
    "DOTNET_gcConcurrent": "0",
}
NO_NUGET = {"nuget.config": "<configuration><packageSources><clear/></packageSources></configuration>"}

needs_dotnet = pytest.mark.skipif(not SDK.exists(), reason="needs the .NET SDK 10: run scripts/install-dotnet")


def dotnet(*arguments: str | Path, cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
    variables = environment() | VARIABLES
    return subprocess.run([PROGRAM, *arguments], cwd=cwd, env=variables, capture_output=True, text=True, timeout=300)


def compile_csharp(
    sources: Iterable[Path],
    output: Path,
    *,
    references: Iterable[Path] = (),
    is_program: bool = False,
    is_web: bool = False,
    options: Iterable[str] = (),
) -> Path:
    """With the compiler alone, which is many times faster than `dotnet build`. `dotnet(output)` starts a program."""
    frameworks = ["Microsoft.NETCore.App", *(["Microsoft.AspNetCore.App"] if is_web else [])]
    libraries = [*(library for name in frameworks for library in _reference_assemblies(name)), *references]
    words = ["-nologo", "-nowarn:1701,1702", f"-target:{'exe' if is_program else 'library'}", f'-out:"{output}"']
    words += [*options, *(f'-reference:"{path}"' for path in libraries), *(f'"{path}"' for path in sources)]
    output.parent.mkdir(parents=True, exist_ok=True)
    output.with_suffix(".rsp").write_text("\n".join(words))
    done = dotnet(SDK / "Roslyn" / "bincore" / "csc.dll", f"@{output.with_suffix('.rsp')}")
    assert done.returncode == 0, done.stdout + done.stderr
    runtime = {"tfm": "net10.0", "framework": {"name": frameworks[-1], "version": "10.0.0"}}
    output.with_suffix(".runtimeconfig.json").write_text(json.dumps({"runtimeOptions": runtime}))
    return output


@cache
def _reference_assemblies(framework: str) -> list[Path]:
    return sorted(max(ROOT.glob(f"packs/{framework}.Ref/10.*")).glob("ref/*/*.dll"))
