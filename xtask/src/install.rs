//! Getting the programs and Rust targets that a task needs.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::shell::{Outcome, cargo, in_root, output, root, run};

fn is_on_path(program: &str) -> bool {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|path| path.join(&file).exists())
}

/// Whether a program can be run. If it is missing, root installs its Debian packages; anyone else
/// is told what is skipped and how to get it. CI never skips.
pub(crate) fn program(name: &str, packages: &str) -> Outcome<bool> {
    if is_on_path(name) {
        return Ok(true);
    }
    let may_install = is_on_path("apt-get") && output(&mut in_root("id", "-u"))?.trim() == "0";
    if !may_install && env::var_os("CI").is_none() {
        eprintln!("Skipped what needs {name}. On Debian: apt-get install {packages}");
        return Ok(false);
    }
    run(&mut in_root("apt-get", "update --quiet"))?;
    run(in_root("apt-get", "install --yes --quiet --no-install-recommends")
        .args(packages.split(' '))
        .env("DEBIAN_FRONTEND", "noninteractive"))?;
    Ok(true)
}

/// A cargo command that builds for another target, into `target/cross`. Where rustup cannot add the
/// target, it comes with a toolchain from conda-forge, which is kept in the user's cache.
pub(crate) fn cargo_for(target: &str, arguments: &str) -> Outcome<Command> {
    let toolchain = conda_toolchain(target)?;
    let has_own = || {
        output(in_root("rustc", "--print target-libdir --target").arg(target))
            .is_ok_and(|folder| Path::new(folder.trim()).exists())
    };
    let is_cached = toolchain.folder.join("lib/rustlib").join(target).exists();
    let mut command = if has_own()
        || (!is_cached && run(in_root("rustup", "target add").arg(target)).is_ok() && has_own())
    {
        cargo(arguments)
    } else {
        if !is_cached {
            toolchain.install(target)?;
        }
        toolchain.cargo(arguments)?
    };
    // A folder of its own, or two compilers would rebuild each other's build scripts.
    command.env("CARGO_TARGET_DIR", root().join("target/cross"));
    command.env("CARGO_BUILD_TARGET", target);
    Ok(command)
}

struct Toolchain {
    version: &'static str,
    folder: PathBuf,
}

fn conda_toolchain(target: &str) -> Outcome<Toolchain> {
    // conda-forge does not have every target at every version.
    let version = if target.starts_with("aarch64") { "1.94.0" } else { "1.96.0" };
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let cache = cache.or_else(|| Some(env::home_dir()?.join(".cache"))).ok_or("no home folder")?;
    Ok(Toolchain { version, folder: cache.join("tangere").join(format!("rust-{version}")) })
}

impl Toolchain {
    fn install(&self, target: &str) -> Outcome {
        let Self { version, folder } = self;
        let verb = if folder.join("conda-meta").exists() { "install" } else { "create" };
        let packages = format!("rust={version} rust-std-{target}={version}");
        let arguments = format!("{verb} -y -q --override-channels -c conda-forge {packages} -p");
        run(in_root("micromamba", &arguments).arg(folder)).map_err(|cause| {
            format!("{cause}\nThe Rust target is missing: run `rustup target add {target}`.")
        })
    }

    fn cargo(&self, arguments: &str) -> Outcome<Command> {
        let programs = self.folder.join("bin");
        let others = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths([programs.clone()].into_iter().chain(env::split_paths(&others)));
        let mut command = in_root(programs.join("cargo"), arguments);
        command.env("PATH", path.map_err(|error| error.to_string())?);
        Ok(command)
    }
}
