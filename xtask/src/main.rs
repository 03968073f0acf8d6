//! The project's development commands.

mod install;
mod shell;
mod test;

use std::env;
use std::process::ExitCode;

use self::shell::{cargo, run};

const USAGE: &str = "\
usage: cargo xtask test [PART]...              check the format, lint, and run all tests
       cargo xtask bench [ROW]... [OPTION]...  time tangere beside its peers (--help lists the rows)";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["test", ref parts @ ..] => test::run_parts(parts),
        ["bench", ref rest @ ..] => {
            run(cargo("run --locked --release --manifest-path bench/Cargo.toml --").args(rest))
        }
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
