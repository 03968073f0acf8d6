//! The `tangere` command.

#![forbid(unsafe_code)]

mod arguments;
mod check;
mod demo;
mod info;
mod output;
mod parts;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::arguments::{Arguments, Command};
use crate::output::printable;

type Failure = Box<dyn std::error::Error + Send + Sync>;

const FOUND: u8 = 1;
const FAILED: u8 = 2;

/// The text to print, and whether anything was found.
fn run(arguments: Arguments) -> Result<(String, bool), Failure> {
    Ok(match arguments.command {
        None => (demo::run()?, false),
        Some(Command::Info(options)) => {
            (output::render(&info::run(&options)?, options.json)?, false)
        }
        Some(Command::Check(options)) => {
            let report = check::run(&options)?;
            (output::render(&report, options.json)?, !report.collisions.is_empty())
        }
    })
}

fn main() -> ExitCode {
    let outcome = run(Arguments::parse()).and_then(|(text, found)| {
        match io::stdout().write_all(text.as_bytes()) {
            // A reader that stops early, such as `head`, has all that it wants.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(format!("cannot write the output: {error}").into())
            }
            _ => Ok(found),
        }
    });
    match outcome {
        Ok(false) => ExitCode::SUCCESS,
        Ok(true) => FOUND.into(),
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {}", printable(&error.to_string()));
            FAILED.into()
        }
    }
}
