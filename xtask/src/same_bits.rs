//! `cargo xtask same-bits`: one scene on every instruction set, on one and two threads, and in WebAssembly.

use crate::shell::{Outcome, cargo, run};
use crate::{install, js};

const ARM: &str = "aarch64-unknown-linux-gnu";

/// On x86-64 Linux. The tests run the first two of these.
pub(crate) fn compare() -> Outcome {
    for (program, packages) in [
        ("aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu libc6-dev-arm64-cross"),
        ("qemu-aarch64-static", "qemu-user-static"),
    ] {
        if !install::program(program, packages)? {
            return Err(format!("the comparison needs {program}"));
        }
    }
    js::build()?;
    let build = "build --locked --release --package tangere-wasm --example replay --features tangere/parallel";
    run(&mut cargo(build))?;
    let linker = "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER";
    run(install::cargo_for(ARM, build)?.env(linker, "aarch64-linux-gnu-gcc"))?;
    let native = "target/release/examples/replay";
    let replays = [
        format!("env RAYON_NUM_THREADS=1 {native}"),
        format!("env RAYON_NUM_THREADS=2 {native}"),
        // A processor from before AVX, which gets the SSE2 code.
        format!("qemu-x86_64-static -cpu Nehalem {native}"),
        format!(
            "qemu-aarch64-static -L /usr/aarch64-linux-gnu target/cross/{ARM}/release/examples/replay"
        ),
    ];
    run(js::npm("js", "test -- test/same-bits.test.js").env("TANGERE_REPLAYS", replays.join(";")))
}
