//! Queries through the tree against every triangle in turn, under poses of every kind.

use super::same_at_each_level;
use super::support::meshes::{Model, world_triangles};
use super::support::random::Random;
use crate::exact::neighbors;
use crate::math::Vec3;
use crate::{Aabb, Pose, Posed, Ray, Shape, Triangle};

/// A mesh, sometimes modelled far from its own origin, and a pose that brings it into the setting.
fn placed(random: &mut Random, setting: Pose) -> (Shape, Pose) {
    let away = random.pick(&[0.0, 0.0, 0.0, 1e6]);
    let model = Model::random(random);
    let shape = match random.below(4) {
        // A tree built for other positions must be as right as a new one.
        0 => {
            let scrambled = Model {
                vertices: model.vertices.iter().map(|_| random.point(9.0)).collect(),
                ..model.clone()
            };
            scrambled
                .mesh()
                .with_vertices(&model.moved(Pose::from_translation([away; 3])).vertices)
                .unwrap()
        }
        _ => model.moved(Pose::from_translation([away; 3])).mesh(),
    };
    let pose = if away > 0.0 && setting.to_matrix()[0] > 1.0 { Pose::IDENTITY } else { setting };
    (shape, pose * random.pose(1.0) * Pose::from_translation([-away; 3]))
}

fn numbered(posed: &Posed) -> Vec<(u32, Triangle)> {
    (0..).zip(world_triangles(posed)).collect()
}

/// A corner, the middle of an edge, or somewhere near or far.
fn probe_point(random: &mut Random, triangles: &[(u32, Triangle)], setting: Pose) -> [f64; 3] {
    let [a, b, _] = random.pick(triangles).1.corners();
    let (near, far) =
        (setting.transform_point(random.point(2.0)), setting.transform_point(random.point(1e5)));
    random.pick(&[
        a,
        [0, 1, 2].map(|axis| (a[axis] + b[axis]) / 2.0),
        [a[0], near[1], a[2]],
        near,
        near,
        far,
    ])
}

#[test]
fn pairs_and_distances_match_brute_force() {
    let mut random = Random::new(20);
    let mut apart = 0;
    for case in 0..500 {
        let setting = random.setting();
        let ((first, first_pose), (second, second_pose)) =
            (placed(&mut random, setting), placed(&mut random, setting));
        let shrink = Pose::IDENTITY.with_scale([random.pick(&[1.0, 1.0, 1.0, 1e-3]); 3]);
        let away = setting.linear.apply(Vec3::of(random.point(1.0)))
            * random.pick(&[0.0, 0.0, 0.0, 0.0, 0.0, 1e4]);
        let (a, b) = (
            first.at(first_pose),
            second.at(Pose::from_translation(away.array()) * second_pose * shrink),
        );
        let (of_a, of_b) = (numbered(&a), numbered(&b));
        let all = || of_a.iter().flat_map(|(i, s)| of_b.iter().map(move |(j, t)| ([*i, *j], s, t)));
        let pairs: Vec<_> =
            all().filter(|(_, s, t)| s.intersects(t)).map(|(pair, ..)| pair).collect();
        let distance = all().map(|(_, s, t)| s.distance(t)).fold(f64::INFINITY, f64::min);
        apart += usize::from(pairs.is_empty());
        same_at_each_level(|| {
            assert!(
                a.is_within(&b, distance) && !b.is_within(&a, distance.next_down()),
                "case {case}"
            );
            assert_eq!(a.triangle_pairs(&b), pairs, "case {case}");
            assert_eq!([a.intersects(&b), b.intersects(&a)], [!pairs.is_empty(); 2], "case {case}");
            assert_eq!([a.distance(&b), b.distance(&a)], [distance; 2], "case {case}");
            let closest = a.closest_points(&b).unwrap();
            let [i, j] = closest.triangles.map(|id| id.unwrap() as usize);
            let of_pair = of_a[i].1.closest_points(&of_b[j].1).unwrap();
            assert_eq!(
                (closest.distance, closest.points),
                (distance, of_pair.points),
                "case {case}"
            );
            let mut traced: Vec<_> =
                a.intersection_segments(&b).iter().map(|segment| segment.triangles).collect();
            traced.dedup();
            assert_eq!(traced, pairs);
            closest
        });
    }
    assert!((100..400).contains(&apart), "{apart}");
}

/// Nothing is to spare here in any bound: the meshes fill their boxes, and meet at the far corners.
#[test]
fn meshes_that_share_only_a_corner_meet_there() {
    let mut random = Random::new(29);
    let mut meeting = 0;
    for case in 0..2000 {
        let (setting, away) = (random.setting(), random.pick(&[0.0, 1e3, 1e9]));
        let pose = setting * random.pose(1.0) * Pose::from_translation([-away; 3]);
        let size = random.pick(&[1.0, 0.25, 64.0]);
        let cube = |size: f64, center: f64| {
            Model::cube(size).moved(Pose::from_translation([center; 3])).mesh()
        };
        let (first, second) = (cube(1.0, away), cube(size, away + (1.0 + size) / 2.0));
        let (a, b) = (first.at(pose), second.at(pose));
        let (of_a, of_b) = (numbered(&a), numbered(&b));
        let all = of_a.iter().flat_map(|(i, s)| of_b.iter().map(move |(j, t)| ([*i, *j], s, t)));
        let pairs: Vec<_> = all.filter(|(_, s, t)| s.intersects(t)).map(|(ids, ..)| ids).collect();
        if a.is_valid && b.is_valid {
            meeting += usize::from(!pairs.is_empty());
            assert_eq!(same_at_each_level(|| a.triangle_pairs(&b)), pairs, "case {case}");
        }
    }
    assert!(meeting > 1500, "{meeting}");
}

#[test]
fn points_and_bounds_match_brute_force() {
    let mut random = Random::new(21);
    for case in 0..1000 {
        let setting = random.setting();
        let (shape, pose) = placed(&mut random, setting);
        let (posed, triangles) = (shape.at(pose), numbered(&shape.at(pose)));
        let bounds =
            Aabb::from_points(triangles.iter().flat_map(|(_, triangle)| triangle.corners()));
        assert_eq!(Some(same_at_each_level(|| posed.bounds())), bounds, "case {case}");
        for _ in 0..12 {
            let point = probe_point(&mut random, &triangles, setting);
            let each: Vec<_> = triangles
                .iter()
                .map(|(_, triangle)| triangle.closest_point(point).unwrap())
                .collect();
            let distance =
                each.iter().map(|closest| closest.distance).fold(f64::INFINITY, f64::min);
            let (closest, contains) = same_at_each_level(|| {
                (posed.closest_point(point).unwrap(), posed.contains_point(point))
            });
            assert_eq!((closest.distance, contains), (distance, distance == 0.0), "case {case}");
            let id = closest.triangle.unwrap() as usize;
            assert_eq!(closest.point, each[id].point);
            assert!(
                each[..id]
                    .iter()
                    .all(|lower| lower.point != closest.point || lower.distance > distance)
            );
            assert_eq!(posed.signed_distance(point), distance);
        }
    }
}

#[test]
fn rays_match_brute_force() {
    let mut random = Random::new(22);
    let mut hits = 0;
    for case in 0..1500 {
        let setting = random.setting();
        let (shape, pose) = placed(&mut random, setting);
        let (posed, triangles) = (shape.at(pose), numbered(&shape.at(pose)));
        for _ in 0..20 {
            let [origin, target] = [(); 2].map(|()| probe_point(&mut random, &triangles, setting));
            let aimed = [0, 1, 2].map(|axis| target[axis] - origin[axis]);
            let direction = random.pick(&[aimed, aimed, aimed, [0.0, 1.0, 0.0], [-0.0, -3.0, 0.0]]);
            let ray = Ray::new(origin, direction).with_max_t(random.pick(&[
                f64::INFINITY,
                f64::INFINITY,
                1.0,
                0.0,
            ]));
            let each = triangles
                .iter()
                .filter_map(|(id, triangle)| Some((triangle.cast_ray(&ray)?.t, Some(*id))));
            let mut expected: Vec<_> = each.collect();
            expected.sort_by(|a, b| a.partial_cmp(b).unwrap());
            let (all, nearest, any) = same_at_each_level(|| {
                (posed.cast_ray_all(&ray), posed.cast_ray(&ray), posed.intersects_ray(&ray))
            });
            assert_eq!(
                all.iter().map(|hit| (hit.t, hit.triangle)).collect::<Vec<_>>(),
                expected,
                "case {case}: {ray:?}"
            );
            assert_eq!(
                (nearest, any),
                (all.first().copied(), !all.is_empty()),
                "case {case}: {ray:?}"
            );
            let front = posed.cast_ray(&ray.with_front_faces_only(true));
            assert_eq!(front, all.iter().copied().find(|hit| hit.front_face));
            hits += usize::from(any);
        }
    }
    assert!(hits > 10_000);
}

#[test]
fn self_intersections_match_brute_force() {
    let mut random = Random::new(23);
    for _ in 0..150 {
        let model = Model::random(&mut random).with(Model::random(&mut random));
        let shape = model.moved(random.setting() * random.pose(1.0)).mesh();
        let triangles = numbered(&shape.at(Pose::IDENTITY));
        let pairs = triangles.iter().flat_map(|(i, s)| {
            triangles[*i as usize + 1..].iter().map(move |(j, t)| ([*i, *j], s, t))
        });
        let expected: Vec<_> =
            pairs.filter(|(_, s, t)| neighbors::cross(&s.0, &t.0)).map(|(pair, ..)| pair).collect();
        assert_eq!(same_at_each_level(|| shape.self_intersections()), expected);
    }
}

#[test]
fn a_convex_solid_contains_what_is_behind_all_its_faces() {
    let mut random = Random::new(24);
    let cube = Model::cube(2.0);
    let mut mixed = cube.clone();
    mixed.triangles[3].reverse();
    for solid in [cube.solid(), cube.inside_out().solid(), mixed.solid()] {
        for _ in 0..3000 {
            let pose = random.setting()
                * random.rotation().with_scale([random.pick(&[1.0, -2.0]), 0.5, 1.0])
                * random.rotation();
            let local = random.point(1.5);
            let depth = 1.0 - local.iter().fold(0.0, |most: f64, value| most.max(value.abs()));
            let (posed, point) = (solid.at(pose), pose.transform_point(local));
            let (inside, signed) =
                same_at_each_level(|| (posed.contains_point(point), posed.signed_distance(point)));
            assert!(depth.abs() < 1e-5 || inside == (depth > 0.0));
            assert_eq!(
                [signed <= 0.0, posed.closest_point(point).unwrap().distance == 0.0],
                [inside; 2]
            );
        }
    }
}

#[test]
fn front_faces_stay_outside_under_a_mirror() {
    let cube = Model::cube(2.0).solid();
    for mirror in [1.0, -1.0] {
        let posed = cube.at(Pose::IDENTITY.with_scale([mirror, 1.0, 1.0]));
        let hits = posed.cast_ray_all(&Ray::new([0.25, 5.0, 0.5], [0.0, -2.0, 0.0]));
        let summary: Vec<_> = hits.iter().map(|hit| (hit.t, hit.normal, hit.front_face)).collect();
        assert_eq!(summary, [(2.0, [0.0, 1.0, 0.0], true), (3.0, [0.0, 1.0, 0.0], false)]);
    }
}

#[cfg(feature = "parallel")]
#[test]
fn threads_change_no_result() {
    let model = Model::sphere([120, 60])
        .with(Model::sphere([90, 50]).moved(Pose::from_translation([0.5; 3])));
    let mut random = Random::new(25);
    let rays: Vec<_> = (0..2000).map(|_| Ray::new(random.point(2.0), random.point(1.0))).collect();
    let [one, three] = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let (shape, mut hits) = (model.solid(), vec![None; rays.len()]);
            crate::batch::cast_rays(&shape.at(Pose::IDENTITY), &rays, &mut hits).unwrap();
            (shape.self_intersections(), hits)
        })
    });
    assert!(one == three && !one.0.is_empty());
}
