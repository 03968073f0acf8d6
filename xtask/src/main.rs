//! The project's development commands: `cargo xtask test` and `cargo xtask bench`.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

const USAGE: &str = "\
usage: cargo xtask test                 check the format, lint, and run all tests
       cargo xtask bench [ROW]... [OPTION]...  time tangere beside its peers (--help lists the rows)";

type Outcome = Result<(), String>;

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let outcome = match arguments.split_first() {
        Some((task, [])) if task == "test" => test(),
        Some((task, rest)) if task == "bench" => bench(rest),
        _ => Err(USAGE.into()),
    };
    outcome.map_or_else(
        |message| {
            eprintln!("{message}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn test() -> Outcome {
    for manifest in ["Cargo.toml", "bench/Cargo.toml"] {
        run(cargo("fmt --all --check --manifest-path").arg(manifest))?;
        run(cargo("clippy --locked --workspace --all-targets --manifest-path").args([
            manifest,
            "--",
            "-Dwarnings",
        ]))?;
    }
    lint_with(
        "cppcheck",
        "--quiet --error-exitcode=1 --enable=warning,performance,portability --inline-suppr bench/peers",
    )?;
    lint_with("shellcheck", ".ci/run")?;
    // The workspace turns `parallel` on, so the library is also checked alone.
    run(&mut cargo("clippy --locked --package tangere -- -Dwarnings"))?;
    run(cargo("doc --locked --workspace --no-deps").env("RUSTDOCFLAGS", "-Dwarnings"))?;
    run(&mut cargo("test --locked --workspace"))?;
    for example in ["game_loop", "walk"] {
        run(cargo("run --locked --quiet --package tangere --features parallel --example")
            .arg(example))?;
    }
    if data_folder().is_none() {
        eprintln!("Skipped the tests on real models and stored vectors: TANGERE_DATA is not set.");
    }
    Ok(())
}

/// Runs a linter that Debian packages under its own name. CI installs it; elsewhere it may be missing.
fn lint_with(linter: &str, arguments: &str) -> Outcome {
    if Command::new(linter).arg("--version").output().is_err() {
        if env::var_os("CI").is_none() {
            eprintln!("Skipped {linter}: it is not installed.");
            return Ok(());
        }
        run(&mut in_root("apt-get", "update --quiet"))?;
        run(in_root("apt-get", "install --yes --quiet").arg(linter))?;
    }
    run(&mut in_root(linter, arguments))
}

fn bench(arguments: &[String]) -> Outcome {
    run(cargo("run --locked --release --manifest-path bench/Cargo.toml --").args(arguments))
}

/// Absolute, because each crate's tests run in that crate's folder.
fn data_folder() -> Option<PathBuf> {
    std::path::absolute(env::var_os("TANGERE_DATA")?).ok()
}

fn in_root(program: impl AsRef<OsStr>, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command
        .args(arguments.split(' '))
        .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    command
}

fn cargo(arguments: &str) -> Command {
    let mut command = in_root(env::var_os("CARGO").unwrap_or("cargo".into()), arguments);
    command.envs(data_folder().map(|folder| ("TANGERE_DATA", folder)));
    command
}

fn run(command: &mut Command) -> Outcome {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    eprintln!("$ {line}");
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("failed ({status}): {line}")),
        Err(error) => Err(format!("could not start ({error}): {line}")),
    }
}
