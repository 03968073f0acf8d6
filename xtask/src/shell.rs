//! Running programs in the repository.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub(crate) type Outcome<T = ()> = Result<T, String>;

pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the repository")
}

/// Absolute, because each part's tests run in that part's folder.
pub(crate) fn data_folder() -> Option<PathBuf> {
    std::path::absolute(env::var_os("TANGERE_DATA")?).ok()
}

/// `arguments` are split at spaces, so paths must be added with `arg`.
pub(crate) fn in_root(program: impl AsRef<OsStr>, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.args(arguments.split_whitespace()).current_dir(root());
    command.envs(data_folder().map(|folder| ("TANGERE_DATA", folder)));
    command
}

pub(crate) fn cargo(arguments: &str) -> Command {
    in_root(env::var_os("CARGO").unwrap_or("cargo".into()), arguments)
}

pub(crate) fn run(command: &mut Command) -> Outcome {
    output(command.stdout(Stdio::inherit())).map(drop)
}

/// Runs a command that must succeed, and returns what it printed.
pub(crate) fn output(command: &mut Command) -> Outcome<String> {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    eprintln!("$ {line}");
    match command.stderr(Stdio::inherit()).output() {
        Ok(done) if done.status.success() => Ok(String::from_utf8_lossy(&done.stdout).into()),
        Ok(done) => Err(format!("failed ({}): {line}", done.status)),
        Err(error) => Err(format!("could not start ({error}): {line}")),
    }
}
