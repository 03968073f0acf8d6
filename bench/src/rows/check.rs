//! The `tangere check` command, from a file on disk to its last line of output.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::inputs::Model;
use crate::race::{Race, Setup};

const SIZES: [u32; 2] = [1_000_000, 10_000_000];

type Writer = fn(u32, &mut dyn Write) -> io::Result<()>;

/// A title, a file name, what writes the file, and flags.
const CASES: [(&str, &str, Writer, &[&str]); 2] = [
    (
        "an OBJ of parts of 10,000 triangles that cut their neighbours, with --clearance",
        "assembly.obj",
        assembly,
        &["--clearance", "0.3"],
    ),
    ("a binary STL of one closed part, with --self", "scan.stl", scan, &["--self"]),
];

pub fn check(setup: &Setup) -> Vec<Race> {
    // It has its own two sizes.
    if setup.factor != 1 {
        return Vec::new();
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let program = build_command(&root);
    let race_of = |(title, name, write, flags): (&str, &str, Writer, &[&str])| {
        let mut race = Race::new(format!("{title}; all cores"), 1, f64::INFINITY);
        let path = root.join("target").join(name);
        for size in SIZES {
            let mut file = BufWriter::new(File::create(&path).expect("the model can be created"));
            write(size, &mut file).and_then(|()| file.flush()).expect("the model can be written");
            let mut command = Command::new(&program);
            command.arg("check").arg(&path).args(flags);
            let (name, mut last) = (format!("{} million triangles", size / 1_000_000), None);
            race.ours(&name, |_: &mut [()]| last = Some(run(&mut command, &path)), |()| 0.0);
            let (peak, summary) = last.expect("it has run");
            let memory = peak.map_or("unknown".into(), |bytes| format!("{} MB", bytes / 1_000_000));
            race.note(format!("peak memory {memory}; {summary}"));
        }
        fs::remove_file(path).expect("the model can be removed");
        race
    };
    CASES.into_iter().map(race_of).collect()
}

fn build_command(root: &Path) -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args("build --quiet --locked --release -p tangere-cli --target-dir target".split(' '));
    assert!(cargo.current_dir(root).status().is_ok_and(|status| status.success()));
    root.join("target/release/tangere")
}

/// The peak of resident memory, where the system tells it, and the last line of output.
fn run(command: &mut Command, model: &Path) -> (Option<u64>, String) {
    let path = model.with_extension("txt");
    let output = File::create(&path).expect("the output can be created");
    let mut child =
        command.stdout(output).stdin(Stdio::null()).spawn().expect("the command starts");
    // The figure that `wait` gives would include this process's own peak.
    let mut peak = None;
    while child.try_wait().expect("the command is a child").is_none() {
        peak = peak_so_far(child.id()).or(peak);
        std::thread::sleep(Duration::from_millis(2));
    }
    assert!(child.wait().is_ok_and(|status| matches!(status.code(), Some(0 | 1))));
    let text = fs::read_to_string(path).expect("the output can be read");
    (peak, text.lines().last().unwrap_or_default().into())
}

fn peak_so_far(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(1024 * kibibytes.parse::<u64>().ok()?)
}

/// Layers of five rings by five: each cuts those beside it, and is near those above and below.
fn assembly(triangles: u32, out: &mut dyn Write) -> io::Result<()> {
    let ring = Model::bumpy_ring(100, 50);
    let count = ring.vertices.len() as i64;
    for part in 0..triangles / 10_000 {
        writeln!(out, "o ring{part}")?;
        let [column, row, layer] = [part % 5, part / 5 % 5, part / 25].map(f64::from);
        for [x, y, z] in &ring.vertices {
            writeln!(out, "v {:.6} {:.6} {:.6}", x + 2.6 * column, y + 1.1 * layer, z + 2.6 * row)?;
        }
        for corners in &ring.triangles {
            let [a, b, c] = corners.map(|corner| i64::from(corner) - count);
            writeln!(out, "f {a} {b} {c}")?;
        }
    }
    Ok(())
}

fn scan(triangles: u32, out: &mut dyn Write) -> io::Result<()> {
    let sides = if triangles == SIZES[0] { 500 } else { 1600 };
    let ring = Model::bumpy_ring(triangles / 2 / sides, sides);
    out.write_all(&[0; 80])?;
    out.write_all(&triangles.to_le_bytes())?;
    for corners in &ring.triangles {
        let points = corners.map(|corner| ring.vertices[corner as usize]);
        let numbers = points.map(|point| point.map(|value| (value as f32).to_le_bytes()));
        out.write_all(&[&[0; 12], numbers.as_flattened().as_flattened(), &[0; 2]].concat())?;
    }
    Ok(())
}
