//! Many moving bodies, and a character.

use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry3d::query::details::intersection_test_cuboid_cuboid;
use parry3d::shape::Cuboid;
use tangere::{BodyId, Character, Pose, Shape, World};

use crate::inputs::{Model, Point, Random};
use crate::parry::single as convert;
use crate::race::{Race, Setup, number};

/// The frames of one run. The boxes go out and come back, so that every run does the same work.
const FRAMES: usize = 8;

/// Boxes that drift by up to a twentieth of the usual size in a frame.
struct Crowd {
    sizes: Vec<f64>,
    frames: Vec<Vec<Point>>,
}

impl Crowd {
    /// Each box has about one other that it overlaps. Mixed sizes are spread over 1000:1, with
    /// a few large ones among many small.
    fn new(count: usize, is_mixed: bool) -> Self {
        let mut random = Random::new();
        let size = |random: &mut Random| {
            if is_mixed { 0.1 * random.between(1e-9, 1.0).powf(-1.0 / 3.0) } else { 1.0 }
        };
        let mut sizes: Vec<f64> = (0..count).map(|_| size(&mut random)).collect();
        if is_mixed {
            (sizes[0], sizes[1]) = (10.0, 0.01);
        }
        let moment =
            |power: i32| sizes.iter().map(|size| size.powi(power)).sum::<f64>() / count as f64;
        let reach = ((2.0 * moment(3) + 6.0 * moment(2) * moment(1)) * count as f64).cbrt() / 2.0;
        let step = moment(1) / 20.0;
        let paths: Vec<[Point; 2]> =
            (0..count).map(|_| [random.point(reach), random.point(step)]).collect();
        let frame = |frame: usize| {
            let time = (frame + 1).min(FRAMES - frame - 1) as f64;
            paths
                .iter()
                .map(|[start, velocity]| [0, 1, 2].map(|axis| start[axis] + velocity[axis] * time))
                .collect()
        };
        Self { sizes, frames: (0..FRAMES).map(frame).collect() }
    }

    fn poses(&self, frame: usize) -> Vec<Pose> {
        self.frames[frame]
            .iter()
            .zip(&self.sizes)
            .map(|(&center, &size)| Pose::from_translation(center).with_scale([size; 3]))
            .collect()
    }

    fn world(&self) -> (World, Vec<BodyId>) {
        let (mut world, cube) = (World::new(), Shape::cuboid([1.0; 3]).expect("valid"));
        let bodies = self
            .poses(FRAMES - 1)
            .into_iter()
            .map(|pose| world.insert(cube.clone(), pose).expect("valid"))
            .collect();
        world.update();
        (world, bodies)
    }

    fn boxes(&self, frame: usize) -> Vec<Aabb> {
        self.frames[frame]
            .iter()
            .zip(&self.sizes)
            .map(|(&center, &size)| {
                Aabb::from_half_extents(convert::vector(center), convert::vector([size / 2.0; 3]))
            })
            .collect()
    }
}

/// The answer is a frame's number of pairs. The whole job is to take poses, work out boxes, find and
/// confirm pairs, sort them and find which have changed; tangere always does it all. parry's tree is
/// always `f32`, and is also timed alone, on boxes that are worked out beforehand.
pub fn broad_phase(setup: &Setup) -> Vec<Race> {
    let cases = [(100_000, false), (100_000, true), (10_000, false), (1_000_000, false)];
    let cases = cases.into_iter().take(if setup.with_peers { 4 } else { 1 });
    let race = |(count, is_mixed): (usize, bool)| {
        let crowd = Crowd::new(count * setup.factor, is_mixed);
        let ((mut world, bodies), poses) =
            (crowd.world(), (0..FRAMES).map(|frame| crowd.poses(frame)).collect::<Vec<_>>());
        let sizes = if is_mixed { "sizes spread over 1000:1" } else { "equal sizes" };
        let title = format!(
            "a frame of {} moving boxes of {sizes}, {} pairs",
            bodies.len(),
            world.collisions().count()
        );
        let mut race = Race::new(title, FRAMES, 1e-4 * count as f64);
        let run = |counts: &mut [f64]| {
            for (poses, count) in poses.iter().zip(counts) {
                world.set_poses(&bodies, poses).expect("valid");
                world.update();
                *count = world.collisions().count() as f64;
            }
        };
        race.ours("tangere", run, number);
        if setup.with_peers {
            let frames: Vec<Vec<Aabb>> = (0..FRAMES).map(|frame| crowd.boxes(frame)).collect();
            let (mut tree, mut workspace, mut pairs) = (
                Bvh::from_leaves(BvhBuildStrategy::Binned, &frames[0]),
                BvhWorkspace::default(),
                Vec::new(),
            );
            let run = |counts: &mut [f64]| {
                for (boxes, count) in frames.iter().zip(counts) {
                    for (leaf, aabb) in (0..).zip(boxes) {
                        tree.insert_or_update_partially(*aabb, leaf, 0.0);
                    }
                    tree.refit(&mut workspace);
                    pairs.clear();
                    tree.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |a, b| {
                        pairs.push([a, b])
                    });
                    *count = pairs.len() as f64;
                }
            };
            race.peer("parry (Bvh, tree only)", run, number);

            let cuboids: Vec<Cuboid> = crowd
                .sizes
                .iter()
                .map(|size| Cuboid::new(convert::vector([size / 2.0; 3])))
                .collect();
            let poses: Vec<Vec<_>> = crowd
                .frames
                .iter()
                .map(|frame| {
                    frame
                        .iter()
                        .map(|&center| {
                            parry3d::math::Pose::from_translation(convert::vector(center))
                        })
                        .collect()
                })
                .collect();
            let (mut found, mut before) = (Vec::<u64>::new(), Vec::new());
            let run = |counts: &mut [f64]| {
                for (poses, count) in poses.iter().zip(counts) {
                    for (leaf, (cuboid, pose)) in (0..).zip(cuboids.iter().zip(poses)) {
                        tree.insert_or_update_partially(cuboid.aabb(pose), leaf, 0.0);
                    }
                    tree.refit(&mut workspace);
                    std::mem::swap(&mut found, &mut before);
                    found.clear();
                    tree.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |a, b| {
                        let (first, second) = (a as usize, b as usize);
                        if intersection_test_cuboid_cuboid(
                            &poses[first].inv_mul(&poses[second]),
                            &cuboids[first],
                            &cuboids[second],
                        ) {
                            found.push(u64::from(a.min(b)) << 32 | u64::from(a.max(b)));
                        }
                    });
                    found.sort_unstable();
                    std::hint::black_box(count_changes(&before, &found));
                    *count = found.len() as f64;
                }
            };
            race.peer("parry (Bvh, the whole job)", run, number);
        }
        race
    };
    cases.map(race).collect()
}

/// The number of pairs that are in only one of two sorted lists.
fn count_changes(before: &[u64], now: &[u64]) -> usize {
    let mut rest = before.iter().peekable();
    let is_kept = |pair: &&u64| {
        while rest.next_if(|old| old < pair).is_some() {}
        rest.peek() == Some(pair)
    };
    before.len() + now.len() - 2 * now.iter().filter(is_kept).count()
}

/// The cases that a broad phase can be slow on.
pub fn stress(setup: &Setup) -> Vec<Race> {
    let crowd = Crowd::new(100_000 * setup.factor, false);
    let (poses, (world, bodies)) = ([crowd.poses(0), crowd.poses(1)], crowd.world());
    let time = |title: &str, mut world: World, bodies: &[BodyId], poses: [&[Pose]; 2]| {
        let mut race = Race::new(title, 2, f64::INFINITY);
        let run = |_: &mut [f64]| {
            for poses in poses {
                world.set_poses(bodies, poses).expect("valid");
                world.update();
            }
        };
        race.ours("tangere, a frame", run, number);
        race.note(format!("{} pairs", world.collisions().count()));
        race
    };
    let shuffled: Vec<Pose> = poses[0].iter().rev().copied().collect();
    let mut with_huge = world.clone();
    with_huge
        .insert(
            Shape::cuboid([1e6, 1e6, 1e6]).expect("valid"),
            Pose::from_translation([0.0, -5e5, 0.0]),
        )
        .expect("valid");
    let (mut pile, cube) = (World::new(), Shape::cuboid([1.0; 3]).expect("valid"));
    let piled: Vec<BodyId> =
        (0..10_000).map(|_| pile.insert(cube.clone(), Pose::IDENTITY).expect("valid")).collect();
    let nudged = [0.1, 0.2].map(|x| vec![Pose::from_translation([x, 0.0, 0.0]); piled.len()]);
    vec![
        time("every box teleports", world.clone(), &bodies, [&poses[0], &shuffled]),
        time(
            "every box moves, half of them inside one huge box",
            with_huge,
            &bodies,
            [&poses[0], &poses[1]],
        ),
        time("100 of the boxes move", world, &bodies[..100], [&poses[0][..100], &poses[1][..100]]),
        time("10000 boxes move in one place", pile, &piled, [&nudged[0], &nudged[1]]),
    ]
}

/// Walking at 0.1 a step with gravity, turning every 50 steps.
pub fn character(setup: &Setup) -> Vec<Race> {
    let Some(dungeon) = Model::dungeon() else { return Vec::new() };
    let (model, mut random, start) = (
        if setup.factor > 1 { dungeon.tenfold() } else { dungeon },
        Random::new(),
        [40.0, 11.0, 0.0],
    );
    let headings: Vec<[f64; 2]> = (0..200).map(|_| random.unit()).collect();
    let moves: Vec<Point> =
        headings.iter().flat_map(|&[x, z]| [[0.1 * x, -0.05, 0.1 * z]; 50]).collect();
    let mut race = Race::new(
        format!("one move among {} triangles", model.triangles.len()),
        moves.len(),
        f64::INFINITY,
    );
    let (mut world, mut hero) = (World::new(), Character::capsule(0.4, 1.8).expect("valid"));
    world.insert(model.mesh(), Pose::IDENTITY).expect("valid");
    let mut grounded = 0;
    let walk = |_: &mut [f64]| {
        hero.set_position(start).expect("valid");
        grounded = moves
            .iter()
            .filter(|&&step| hero.move_by(&world, step).expect("valid").grounded)
            .count();
    };
    race.ours("tangere", walk, number);
    race.note(format!("tangere was on the ground after {grounded} of {} moves", moves.len()));
    if setup.with_peers {
        use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
        use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, SharedShape};
        let mut physics = PhysicsWorld::new();
        physics.colliders.insert(ColliderBuilder::new(SharedShape::new(convert::mesh(&model))));
        physics.step();
        let step = CharacterLength::Absolute(0.36);
        let autostep = CharacterAutostep {
            max_height: step,
            min_width: CharacterLength::Absolute(0.1),
            include_dynamic_bodies: false,
        };
        let controller = KinematicCharacterController {
            offset: CharacterLength::Absolute(0.01),
            autostep: Some(autostep),
            snap_to_ground: Some(step),
            ..Default::default()
        };
        let (queries, capsule) =
            (physics.query_pipeline(), parry3d::shape::Capsule::new_y(0.5, 0.4));
        let walk = |_: &mut [f64]| {
            let mut pose = convert::pose(&Pose::from_translation(start));
            let mut take = |step: Point| {
                let moved = controller.move_shape(
                    1.0 / 60.0,
                    &queries,
                    &capsule,
                    &pose,
                    convert::vector(step),
                    |_| (),
                );
                pose.translation += moved.translation;
                moved.grounded
            };
            grounded = moves.iter().filter(|&&step| take(step)).count();
        };
        race.peer("Rapier (f32)", walk, number);
        race.note(format!("Rapier was on the ground after {grounded}"));
    }
    vec![race]
}
