//! The command line's grammar.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

const AFTER_HELP: &str = "\
Examples:
  tangere                                   run a built-in scene
  tangere info level.obj                    count its triangles and list its parts
  tangere check robot.obj cell.obj          find the parts that collide
  tangere check gearbox.obj --clearance 0.5 --self --json

Exit status: 0 nothing found, 1 something found, 2 error.";

/// Exact 3D collision detection for model files.
#[derive(Parser)]
#[command(name = "tangere", version, after_help = AFTER_HELP)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Describe a file and its parts
    Info(InfoOptions),
    /// Compare all parts of the files with each other
    #[command(after_help = AFTER_HELP)]
    Check(CheckOptions),
}

#[derive(Args)]
pub(crate) struct InfoOptions {
    /// An OBJ file
    pub(crate) file: PathBuf,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct CheckOptions {
    /// OBJ files
    #[arg(required = true, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    /// Also report parts that are nearer than this, in the files' units
    #[arg(long, value_name = "D", value_parser = clearance, allow_negative_numbers = true)]
    pub(crate) clearance: Option<f64>,
    /// Also report parts that cross themselves
    #[arg(long = "self")]
    pub(crate) self_intersections: bool,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

fn clearance(text: &str) -> Result<f64, &'static str> {
    let distance =
        text.parse().ok().filter(|distance: &f64| distance.is_finite() && *distance >= 0.0);
    distance.ok_or("it must be a finite number, zero or more")
}
