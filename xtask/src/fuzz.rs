//! `cargo xtask fuzz`: one file reader under libFuzzer, on stable Rust.

use std::fs;

use crate::shell::{Outcome, cargo, in_root, output, root, run};

const MANIFEST: &str = "--manifest-path fuzz/Cargo.toml";
const FORMATS: [&str; 5] = ["obj", "stl", "ply", "off", "gltf"];

/// The readers have no unsafe code, so coverage is all the instrumentation that they need.
const COVERAGE: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares";

/// A hang, or an allocation far beyond the limit that the target sets, counts as a failure.
const LIMITS: &str = "-max_len=8192 -timeout=10 -malloc_limit_mb=128 -rss_limit_mb=1024";

pub(crate) fn lint() -> Outcome {
    run(&mut cargo(&format!("fmt --check {MANIFEST}")))?;
    // The benchmark's lint has already built most of what the readers depend on.
    run(&mut cargo(&format!("clippy --locked {MANIFEST} --target-dir bench/target -- -Dwarnings")))
}

/// What it finds, and the inputs that it keeps for the next run, go in `fuzz/target/FORMAT`.
pub(crate) fn reader(format: &str, seconds: &str) -> Outcome {
    if !FORMATS.contains(&format) {
        return Err(format!("there is no format {format:?}; they are {}", FORMATS.join(", ")));
    }
    let seconds: u32 = seconds.parse().map_err(|_| format!("{seconds:?} is not a whole number"))?;
    // Naming the target keeps the flags away from build scripts.
    let host = output(&mut in_root("rustc", "--print host-tuple"))?;
    let build = format!("build --locked --release --features link {MANIFEST} --target {host}");
    let target = root().join("fuzz/target");
    run(cargo(&build).env("RUSTFLAGS", COVERAGE).env("CARGO_TARGET_DIR", &target))?;

    let folder = target.join(format);
    fs::create_dir_all(folder.join("corpus")).map_err(|error| error.to_string())?;
    let options = format!("{LIMITS} -print_final_stats=1 -max_total_time={seconds} corpus");
    run(in_root(target.join(host.trim()).join("release/tangere-fuzz"), &options)
        .arg(root().join("crates/tangere-io/tests/samples"))
        .current_dir(folder)
        .env("TANGERE_FUZZ_FORMAT", format))
}
