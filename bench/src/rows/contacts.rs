//! Convex shapes: contacts and sweeps.

use tangere::{Pose, Shape};

use crate::inputs::{Model, Point, Random};
use crate::parry::with_each_parry;
use crate::race::{Race, Setup, each, number};

/// Random turns and places, kept if the shape there overlaps the one at the origin.
fn overlapping_poses([first, second]: &[Shape; 2], count: usize, random: &mut Random) -> Vec<Pose> {
    let poses = std::iter::repeat_with(|| Pose::new(random.point(1.5), random.unit::<4>()));
    poses
        .filter(|&pose| first.at(Pose::IDENTITY).intersects(&second.at(pose)))
        .take(count)
        .collect()
}

/// The answer is the depth of the deepest point.
pub fn boxes(setup: &Setup) -> Vec<Race> {
    let sizes = [[1.0, 1.0, 1.0], [1.5, 0.6, 1.0]];
    let shapes = sizes.map(|size| Shape::cuboid(size).expect("valid"));
    let poses = overlapping_poses(&shapes, 10_000 * setup.factor, &mut Random::new());
    let mut race = Race::new(
        format!("{} pairs of overlapping boxes, full manifold", poses.len()),
        poses.len(),
        1e-4,
    );
    let mut manifolds = Vec::new();
    let deepest = |&pose: &Pose| {
        shapes[0].at(Pose::IDENTITY).manifolds_into(&shapes[1].at(pose), 0.0, &mut manifolds);
        manifolds[0].points().iter().map(|point| point.depth).fold(0.0, f64::max)
    };
    race.ours("tangere", each(&poses, deepest), number);
    if setup.with_peers {
        with_each_parry!(name, parry, convert => {
            use parry::query::{ContactManifold, details::contact_manifold_cuboid_cuboid};
            let [first, second] = sizes.map(|size| parry::shape::Cuboid::new(convert::vector(size) / 2.0));
            let (poses, mut manifold) = (poses.iter().map(convert::pose).collect::<Vec<_>>(), ContactManifold::<(), ()>::new());
            let deepest = |pose: &_| {
                manifold.clear();
                contact_manifold_cuboid_cuboid(pose, &first, &second, 0.0, &mut manifold);
                manifold.points.iter().map(|point| -point.dist).fold(0.0, parry::math::Real::max)
            };
            race.peer(name, each(&poses, deepest), number);
        });
    }
    vec![race]
}

pub fn hulls(setup: &Setup) -> Vec<Race> {
    let (mut random, count) = (Random::new(), 32 * setup.factor);
    let clouds = [(); 2].map(|()| (0..count).map(|_| random.unit()).collect::<Vec<Point>>());
    let shapes = clouds.each_ref().map(|cloud| Shape::convex_hull(cloud).expect("valid"));
    let poses = overlapping_poses(&shapes, 10_000, &mut random);
    let mut race = Race::new(
        format!("{} pairs of overlapping hulls of {count} vertices", poses.len()),
        poses.len(),
        1e-4,
    );
    let depth = |&pose: &Pose| {
        shapes[0]
            .at(Pose::IDENTITY)
            .contact(&shapes[1].at(pose))
            .map_or(f64::NAN, |contact| contact.depth)
    };
    race.ours("tangere", each(&poses, depth), number);
    if setup.with_peers {
        with_each_parry!(name, parry, convert => {
            let hull = |cloud: &Vec<Point>| parry::shape::ConvexPolyhedron::from_convex_hull(&cloud.iter().copied().map(convert::vector).collect::<Vec<_>>());
            let [first, second] = clouds.each_ref().map(|cloud| hull(cloud).expect("valid"));
            let poses: Vec<_> = poses.iter().map(convert::pose).collect();
            let depth = |pose: &_| parry::query::details::contact_support_map_support_map(pose, &first, &second, 0.0).map_or(0.0, |contact| -contact.dist);
            race.peer(name, each(&poses, depth), number);
        });
    }
    vec![race]
}

/// From free places within half a unit of a surface, in any direction.
pub fn sweeps(setup: &Setup) -> Vec<Race> {
    let Some(dungeon) = Model::dungeon() else { return Vec::new() };
    let (model, mut random) =
        (if setup.factor > 1 { dungeon.tenfold() } else { dungeon }, Random::new());
    let (level, capsule, bounds) =
        (model.mesh(), Shape::capsule(0.4, 1.8).expect("valid"), model.bounds());
    let level = level.at(Pose::IDENTITY);
    let candidates = std::iter::repeat_with(|| {
        (
            Pose::from_translation(random.around(&bounds, 1.0)),
            random.unit().map(|value| value / 2.0),
        )
    });
    let is_near = |&(pose, _): &(Pose, Point)| {
        capsule.at(pose).is_within(&level, 0.5) && !capsule.at(pose).intersects(&level)
    };
    let moves: Vec<(Pose, Point)> = candidates.filter(is_near).take(10_000).collect();
    let fraction = |&(pose, motion): &(Pose, Point)| {
        capsule.at(pose).sweep(motion, &level).map_or(1.0, |hit| hit.fraction)
    };
    let hits = moves.iter().filter(|step| fraction(step) < 1.0).count();
    let mut race = Race::new(
        format!(
            "a capsule moving 0.5 in {} triangles; {hits} of {} moves hit",
            model.triangles.len(),
            moves.len()
        ),
        moves.len(),
        1e-3,
    );
    race.ours("tangere", each(&moves, fraction), number);
    if setup.with_peers {
        with_each_parry!(name, parry, convert => {
            use parry::math::{Pose, Vector};
            use parry::query::{ShapeCastOptions, cast_shapes};
            let (level, capsule) = (convert::mesh(&model), parry::shape::Capsule::new_y(0.5, 0.4));
            let moves: Vec<_> = moves.iter().map(|(pose, motion)| (convert::pose(pose), convert::vector(*motion))).collect();
            let fraction = |(pose, motion): &(Pose, Vector)| {
                let hit = cast_shapes(&Pose::IDENTITY, Vector::ZERO, &level, pose, *motion, &capsule, ShapeCastOptions::with_max_time_of_impact(1.0));
                hit.expect("supported").map_or(1.0, |hit| hit.time_of_impact)
            };
            race.peer(name, each(&moves, fraction), number);
        });
    }
    vec![race]
}
