//! Whole meshes: against each other, against themselves, and building them.

use tangere::{Pose, Shape};

use crate::heap;
use crate::inputs::{Model, Random};
use crate::native::{CGAL, EMBREE, FCL};
use crate::parry::with_each_parry;
use crate::race::{Race, Setup, each, number};

/// Random turns and places, kept if the copy's bounds overlap the original's.
fn overlapping_poses(model: &Model, shape: &Shape) -> Vec<Pose> {
    let (bounds, mut random) = (model.bounds(), Random::new());
    let to_center = Pose::from_translation(bounds.center().map(|value| -value));
    let poses = std::iter::repeat_with(|| {
        Pose::new(random.around(&bounds, 2.0), random.unit::<4>()) * to_center
    });
    poses.filter(|&pose| shape.at(pose).bounds().intersects(&bounds)).take(1000).collect()
}

fn matrices(poses: &[Pose]) -> Vec<[f64; 16]> {
    poses.iter().map(Pose::to_matrix).collect()
}

pub fn intersects(setup: &Setup) -> Vec<Race> {
    let shape = setup.model.mesh();
    let poses = overlapping_poses(setup.model, &shape);
    let test = |pose: &Pose| shape.at(Pose::IDENTITY).intersects(&shape.at(*pose));
    let title = format!(
        "{} triangles against themselves in 1000 poses, of which {} hit",
        shape.triangle_count(),
        poses.iter().filter(|pose| test(pose)).count()
    );
    let mut race = Race::new(title, poses.len(), 0.0);
    race.ours("tangere", each(&poses, test), number);
    if setup.with_peers {
        FCL.enter(&mut race, "FCL (OBBRSSd)", "meshes", setup.model, &matrices(&poses));
        with_each_parry!(name, parry, convert => {
            let (mesh, poses) = (convert::mesh(setup.model), poses.iter().map(convert::pose).collect::<Vec<_>>());
            let at = parry::math::Pose::IDENTITY;
            let test = |pose: &_| parry::query::intersection_test(&at, &mesh, pose, &mesh).expect("supported").intersecting;
            race.peer(name, each(&poses, test), number);
        });
    }
    vec![race]
}

pub fn distance(setup: &Setup) -> Vec<Race> {
    let shape = setup.model.mesh();
    let poses = overlapping_poses(setup.model, &shape);
    let race_of = |title: &str, poses: &[Pose], tolerance: f64| {
        let mut race = Race::new(title, poses.len(), tolerance * setup.model.diagonal());
        race.ours(
            "tangere",
            each(poses, |&pose| shape.at(Pose::IDENTITY).distance(&shape.at(pose))),
            number,
        );
        race
    };
    let mut race = race_of("the same poses as `meshes`", &poses, 1e-9);
    if !setup.with_peers {
        return vec![race];
    }
    FCL.enter(
        &mut race,
        "FCL (OBBRSSd), collide first",
        "mesh_distance",
        setup.model,
        &matrices(&poses),
    );
    let few = &poses[..10];
    let mut short_race = race_of("the first ten of them", few, 1e-5);
    with_each_parry!(name, parry, convert => {
        use parry::query::{distance, intersection_test};
        let (mesh, poses) = (convert::mesh(setup.model), few.iter().map(convert::pose).collect::<Vec<_>>());
        let at = parry::math::Pose::IDENTITY;
        let measure = |pose: &_| match intersection_test(&at, &mesh, pose, &mesh).expect("supported").intersecting {
            true => 0.0,
            false => distance(&at, &mesh, pose, &mesh).expect("supported").distance,
        };
        short_race.peer(name, each(&poses, measure), number);
    });
    vec![race, short_race]
}

pub fn self_intersections(setup: &Setup) -> Vec<Race> {
    let mut race =
        Race::new(format!("{} triangles, with the build", setup.model.triangles.len()), 1, 0.0);
    race.ours(
        "tangere",
        |count| count[0] = setup.model.mesh().self_intersections().len() as f64,
        number,
    );
    if setup.with_peers {
        CGAL.enter(&mut race, "CGAL (Epick)", "self", setup.model, &[[]]);
        // parry has no such query. This is the one that a user would write on its tree.
        with_each_parry!(name, parry, convert => {
            let count = |count: &mut [f64]| {
                let (mesh, at) = (convert::mesh(setup.model), parry::math::Pose::IDENTITY);
                count[0] = 0.0;
                mesh.bvh().traverse_bvtt_single_tree::<false>(&mut Default::default(), &mut |a, b| {
                    let [of_a, of_b] = [a, b].map(|id| mesh.indices()[id as usize]);
                    let test = || parry::query::intersection_test(&at, &mesh.triangle(a), &at, &mesh.triangle(b));
                    let crosses = !of_a.iter().any(|corner| of_b.contains(corner)) && test().expect("supported").intersecting;
                    count[0] += f64::from(crosses);
                });
            };
            race.peer(&format!("{name}, no neighbours"), count, number);
        });
    }
    vec![race]
}

pub fn build(setup: &Setup) -> Vec<Race> {
    let (model, count) = (setup.model, setup.model.triangles.len());
    let mut race = Race::new(format!("{count} triangles"), 1, f64::INFINITY);
    race.ours("tangere", |_: &mut [f64]| drop(model.mesh()), number);
    let per_triangle =
        |usage: heap::Usage| format!("{:.0} bytes a triangle", usage.kept as f64 / count as f64);
    let (shape, usage) = heap::measure(|| model.mesh());
    race.note(format!("tangere keeps {}", per_triangle(usage)));
    if !setup.with_peers {
        return vec![race];
    }
    EMBREE.enter(&mut race, "Embree (default)", "build", model, &[[]]);
    with_each_parry!(name, parry, convert => {
        race.peer(name, |_: &mut [f64]| drop::<parry::shape::TriMesh>(convert::mesh(model)), number);
        race.note(format!("{name} keeps {}", per_triangle(heap::measure(|| convert::mesh(model)).1)));
    });
    let mut refit = Race::new("new vertices for the same triangles", 1, f64::INFINITY);
    refit.ours("tangere", |_: &mut [f64]| drop(shape.with_vertices(&model.vertices)), number);
    let apart = shape.at(Pose::from_translation([2.0 * model.diagonal(), 0.0, 0.0]));
    let (_, usage) = heap::measure(|| shape.at(Pose::IDENTITY).distance(&apart));
    race.note(format!("tangere's first distance between meshes adds {}", per_triangle(usage)));
    vec![race, refit]
}
