//! `cargo xtask dist c`.

use std::fs;
use std::path::Path;

use super::header::HEADER;
use super::{abi, source};
use crate::files::{at, read, remove_folder, write};
use crate::shell::{Outcome, cargo, in_root, root, run};

/// As in the crate's `build.rs`.
const SONAME: &str = "libtangere.so.1";

/// Each template, and its folder in the package.
const TEMPLATES: [(&str, &str); 3] = [
    ("tangere.pc", "lib/pkgconfig"),
    ("tangere-config.cmake", "lib/cmake/tangere"),
    ("tangere-config-version.cmake", "lib/cmake/tangere"),
];

/// Lays out `dist/c`.
pub(crate) fn dist() -> Outcome {
    if !cfg!(target_os = "linux") {
        return Err("the package is laid out on Linux only; docs/c.md has the other builds".into());
    }
    let (target, package) = (root().join("target"), root().join("dist/c"));
    run(cargo("build --locked --release --package tangere-c --target-dir").arg(&target))?;
    remove_folder(&package)?;

    let header = read(&source(HEADER))?;
    write(&package.join(HEADER), &header)?;
    for (name, folder) in TEMPLATES {
        let text = read(&source("package").join(format!("{name}.in")))?
            .replace("@VERSION@", env!("CARGO_PKG_VERSION"))
            .replace("@SONAME@", SONAME)
            .replace("@POINTER_SIZE@", &size_of::<usize>().to_string());
        write(&package.join(folder).join(name), text)?;
    }
    for licence in ["LICENSE-MIT", "LICENSE-APACHE"] {
        write(&package.join("share/doc/tangere").join(licence), read(&root().join(licence))?)?;
    }

    let (built, libraries) = (target.join("release"), package.join("lib"));
    let shared = built.join("libtangere.so");
    at(&shared, fs::copy(&shared, libraries.join(SONAME)))?;
    run(in_root("ln", "-s").arg(SONAME).arg(libraries.join("libtangere.so")))?;
    seal_archive(&built.join("libtangere.a"), &libraries.join("libtangere.a"), &header)?;
    eprintln!("The C library is in {}", package.display());
    Ok(())
}

/// Cargo's archive exports all of Rust's runtime, which would clash with that of any other Rust
/// library in the program. This links it into one object whose only global symbols are the header's.
fn seal_archive(built: &Path, sealed: &Path, header: &str) -> Outcome {
    let object = sealed.with_file_name("tangere.o");
    let roots = built.with_file_name("tangere-roots.txt");
    let flag = |(name, _)| format!("--undefined={name}\n");
    write(&roots, abi::functions(header).into_iter().map(flag).collect::<String>())?;
    // A section group would be merged with its namesake in another library, under our local symbols.
    let mut link = in_root("ld", "--relocatable --force-group-allocation --gc-sections -o");
    run(link.args([&object, built]).arg(format!("@{}", roots.display())))?;
    let hide = "--wildcard --keep-global-symbol=tangere_* --strip-unneeded --remove-section=.llvm*";
    run(in_root("objcopy", hide).arg(&object))?;
    run(in_root("ar", "rcsD").args([sealed, &object]))?;
    at(&object, fs::remove_file(&object))
}
