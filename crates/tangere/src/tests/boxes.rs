//! Boxes and poses.

use super::support::random::Random;
use super::support::rational;
use super::{assert_close, distance};
use crate::{Aabb, Face, Pose, Ray};

#[test]
fn every_constructor_gives_the_same_faces() {
    let aabb = Aabb::from_center_size([1.0, 2.0, 3.0], [2.0, 4.0, 8.0]);
    let faces = [aabb.left(), aabb.right(), aabb.bottom(), aabb.top(), aabb.back(), aabb.front()];
    assert_eq!(faces, [0.0, 2.0, 0.0, 4.0, -1.0, 7.0]);
    assert_eq!((aabb.center(), aabb.size()), ([1.0, 2.0, 3.0], [2.0, 4.0, 8.0]));
    assert_eq!(Aabb::from_corners([2.0, 0.0, 7.0], [0.0, 4.0, -1.0]), aabb);
    assert_eq!(Aabb::from_points([[0.0, 1.0, 7.0], [2.0, 0.0, 0.0], [1.0, 4.0, -1.0]]), Some(aabb));
    assert_eq!(Aabb::from_points([[0.0; 3]; 0]), None);
}

#[test]
fn touching_boxes_intersect_on_the_face_between_them() {
    let cube = Aabb::from_center_size([0.0; 3], [1.0; 3]);
    for face in [Face::Top, Face::Bottom, Face::Front, Face::Back, Face::Left, Face::Right] {
        let contact = cube.contact(&Aabb::from_center_size(face.normal(), [1.0; 3])).unwrap();
        assert_eq!((contact.face, contact.depth), (face, 0.0));
        let beyond = Aabb::from_center_size(
            face.normal().map(|value| value * (1.0 + f64::EPSILON)),
            [1.0; 3],
        );
        assert!(!cube.intersects(&beyond));
        assert_eq!(cube.distance(&beyond), f64::EPSILON);
    }
    assert_eq!(Face::Front.normal(), [0.0, 0.0, 1.0]);
}

#[test]
fn boxes_match_the_lattice_points_in_them() {
    let mut random = Random::new(10);
    let lattice: Vec<[f64; 3]> =
        (0..125).map(|at| [at % 5, at / 5 % 5, at / 25].map(|v| f64::from(v - 2))).collect();
    let holds = |[p, q]: [[f64; 3]; 2], point: &[f64; 3]| {
        (0..3).all(|i| (point[i] - p[i]) * (point[i] - q[i]) <= 0.0)
    };
    for _ in 0..3000 {
        let [first, second] = [(); 2].map(|()| [random.lattice_point(2), random.lattice_point(2)]);
        let [a, b] = [first, second].map(|[p, q]| Aabb::from_corners(p, q));
        let both = lattice.iter().filter(|point| holds(first, point) && holds(second, point));
        assert_eq!(a.intersection(&b), Aabb::from_points(both.copied()));
        assert_eq!(a.contains(&b), second.iter().all(|corner| holds(first, corner)));
        assert_eq!(a.contains_point(second[0]), holds(first, &second[0]));
        assert_eq!(
            [a.intersects(&b), b.intersects(&a), a.distance(&b) == 0.0],
            [a.contact(&b).is_some(); 3]
        );
        let Some(contact) = a.contact(&b) else { continue };
        let moved = |by: [f64; 3]| {
            Aabb::from_center_size(Pose::from_translation(by).transform_point(b.center()), b.size())
        };
        assert!(a.intersects(&moved(contact.push)));
        assert!(!a.intersects(&moved(contact.normal.map(|value| value * (contact.depth + 0.125)))));
        assert!(a.intersects(&moved(random.point(contact.depth))));
    }
}

#[test]
fn rays_against_boxes_match_rational_clipping() {
    let mut random = Random::new(11);
    for _ in 0..10_000 {
        let [p, q, origin, other] = random.awkward_points();
        let target = random.pick(&[other, p, [p[0], q[1], other[2]]]);
        let (aabb, direction) =
            (Aabb::from_corners(p, q), [0, 1, 2].map(|axis| target[axis] - origin[axis]));
        let ray = Ray::new(origin, direction);
        let expected = rational::ray_box(origin, direction, [aabb.min(), aabb.max()])
            .filter(|_| direction != [0.0; 3]);
        assert_eq!(aabb.cast_ray(&ray).is_some(), expected.is_some(), "{aabb:?} {ray:?}");
        if let Some(t) = expected.filter(|&t| t > 0.0) {
            assert_close(aabb.cast_ray(&ray).unwrap().t, t, 1e-15 * t);
        }
    }
    let leaving = Aabb::from_center_size([0.0; 3], [2.0; 3])
        .cast_ray(&Ray::new([0.0; 3], [0.0, 4.0, 0.0]))
        .unwrap();
    assert_eq!((leaving.t, leaving.normal, leaving.front_face), (0.25, [0.0, -1.0, 0.0], false));
}

#[test]
fn poses_turn_compose_and_invert() {
    let quarter = Pose::from_axis_angle([0.0, 0.0, 2.0], std::f64::consts::FRAC_PI_2);
    assert_close(distance(quarter.transform_point([1.0, 0.0, 0.0]), [0.0, 1.0, 0.0]), 0.0, 1e-15);
    let mut random = Random::new(12);
    for _ in 0..200 {
        let (a, point) = (random.pose(5.0), random.point(1.0));
        let b = random.rotation().with_scale([2.0, -0.5, 1.0]).with_translation(random.point(5.0));
        assert_eq!(Pose::from_matrix(a.to_matrix()), a);
        assert_close(
            distance((a * b).transform_point(point), a.transform_point(b.transform_point(point))),
            0.0,
            1e-13,
        );
        assert_close(
            distance((b.inverse().unwrap() * b).transform_point(point), point),
            0.0,
            1e-13,
        );
        assert_close(
            distance(random.rotation().transform_point(point), [0.0; 3]),
            distance(point, [0.0; 3]),
            1e-14,
        );
    }
    assert_eq!(Pose::IDENTITY.with_scale([1.0, 0.0, 1.0]).inverse(), None);
}
