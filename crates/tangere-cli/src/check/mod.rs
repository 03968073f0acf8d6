//! `tangere check`

mod choice;
mod neighbors;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use self::neighbors::Neighbors;
use crate::arguments::CheckOptions;
use crate::assembly::{Assembly, File};
use crate::findings::Findings;
use crate::findings::collision::{Collision, Crossing};
use crate::report::{self, Destination};
use crate::{Failure, progress};

/// A small file can stack so many instances that their pairs would fill the memory.
const MAX_COLLISIONS: usize = 5_000_000;

pub(crate) fn run(options: &CheckOptions) -> Result<Findings, Failure> {
    if options.choice.between_files && options.files.len() < 2 {
        return Err("--between-files needs two files or more".into());
    }
    let mut files = File::load_all(&options.files, &options.poses, &options.common.load_options())?;
    let inputs = options.files.iter().chain(files.iter().flat_map(|file| &file.model.buffer_files));
    let destination =
        options.report.as_deref().map(|path| Destination::new(path, inputs)).transpose()?;
    choice::apply(&options.choice, &mut files)?;

    let assembly = Assembly::build(files, destination.is_some())?;
    let collisions = compare(&assembly, options)?;
    let findings = Findings { assembly, collisions, checked_self: options.self_intersections };
    if let Some(destination) = destination {
        destination.write(|out| report::write(&findings, out))?;
    }
    Ok(findings)
}

fn compare(assembly: &Assembly, options: &CheckOptions) -> Result<Vec<Collision>, Failure> {
    let crossings = options.self_intersections.then(|| crossings(assembly));
    let progress = progress::stage("Comparing parts", assembly.parts.len());
    let clearance = options.clearance.unwrap_or(0.0);
    let neighbors = Neighbors::new(&assembly.parts, clearance, options.choice.between_files)?;
    let count = AtomicUsize::new(0);
    let of_part = |a: usize| {
        let crossing = crossings.as_ref().and_then(|all| all[assembly.parts[a].body].as_ref());
        let mut found =
            Vec::from_iter(crossing.map(|own| Collision::with_itself(assembly, a, own)));
        let others = neighbors.after(a).into_par_iter();
        found.par_extend(others.filter_map(|b| Collision::between(assembly, [a, b], clearance)));
        progress.inc(1);
        (count.fetch_add(found.len(), Relaxed) + found.len() <= MAX_COLLISIONS).then_some(found)
    };
    // Parts differ in cost by thousands of times, so any one may go to another thread.
    let parts = (0..assembly.parts.len()).into_par_iter().with_max_len(1);
    let found = parts.map(of_part).collect::<Option<Vec<_>>>().ok_or_else(|| {
        format!("there are more collisions than the limit of {MAX_COLLISIONS}; choose fewer parts")
    })?;
    Ok(found.into_iter().flatten().collect())
}

/// Where each body crosses itself. Its instances all do so in the same way.
fn crossings(assembly: &Assembly) -> Vec<Option<Crossing>> {
    let progress = progress::stage("Searching parts", assembly.bodies.len());
    let bodies = assembly.bodies.par_iter().with_max_len(1);
    bodies.map(|body| Crossing::of(&body.shape)).inspect(|_| progress.inc(1)).collect()
}
