//! Many tests in one call. Each starts with the number of results.

use tangere::Vertices;
use tangere::batch::{self, Items};

use crate::Done;
use crate::fault::Fault;
use crate::input::Input;
use crate::output::Output;
use crate::tables::Tables;

fn room<T: Clone>(input: &mut Input, blank: T) -> Done<Vec<T>> {
    let (count, mut results) = (input.count(), Vec::new());
    results.try_reserve_exact(count).map_err(|_| Fault::Memory)?;
    results.resize(count, blank);
    Ok(results)
}

/// A buffer, or one value, which `one` then holds.
fn items<'a: 'b, 'b, T>(
    input: &mut Input<'a>,
    one: &'b mut Option<T>,
    read: fn(&mut Input<'a>) -> Done<T>,
) -> Done<Items<'b, T>>
where
    Items<'b, T>: From<&'b T> + From<Vertices<'b>>,
{
    Ok(if input.flag() {
        Items::from(&*one.insert(read(input)?))
    } else {
        input.vertices()?.into()
    })
}

pub(crate) fn boxes_intersect(_: &mut Tables, input: &mut Input, out: &mut Output) -> Done {
    let (mut results, mut ones) = (room(input, false)?, (None, None));
    let first = items(input, &mut ones.0, |input| Ok(input.aabb()))?;
    batch::boxes_intersect(
        first,
        items(input, &mut ones.1, |input| Ok(input.aabb()))?,
        &mut results,
    )?;
    out.put_flags(&results)
}

pub(crate) fn boxes_contain_points(_: &mut Tables, input: &mut Input, out: &mut Output) -> Done {
    let (mut results, mut ones) = (room(input, false)?, (None, None));
    let first = items(input, &mut ones.0, |input| Ok(input.aabb()))?;
    batch::boxes_contain_points(
        first,
        items(input, &mut ones.1, |input| Ok(input.vector()))?,
        &mut results,
    )?;
    out.put_flags(&results)
}

pub(crate) fn boxes_cast_rays(_: &mut Tables, input: &mut Input, out: &mut Output) -> Done {
    let (mut results, mut ones) = (room(input, None)?, (None, None));
    let first = items(input, &mut ones.0, |input| Ok(input.aabb()))?;
    batch::boxes_cast_rays(first, items(input, &mut ones.1, Input::ray)?, &mut results)?;
    out.put_all(results)
}

pub(crate) fn triangles_intersect(_: &mut Tables, input: &mut Input, out: &mut Output) -> Done {
    let (mut results, mut ones) = (room(input, false)?, (None, None));
    let first = items(input, &mut ones.0, |input| Ok(input.triangle()))?;
    batch::triangle_items_intersect(
        first,
        items(input, &mut ones.1, |input| Ok(input.triangle()))?,
        &mut results,
    )?;
    out.put_flags(&results)
}

pub(crate) fn triangles_contain_points(
    _: &mut Tables,
    input: &mut Input,
    out: &mut Output,
) -> Done {
    let (mut results, mut ones) = (room(input, false)?, (None, None));
    let first = items(input, &mut ones.0, |input| Ok(input.triangle()))?;
    batch::triangles_contain_points(
        first,
        items(input, &mut ones.1, |input| Ok(input.vector()))?,
        &mut results,
    )?;
    out.put_flags(&results)
}

pub(crate) fn triangles_cast_rays(_: &mut Tables, input: &mut Input, out: &mut Output) -> Done {
    let (mut results, mut ones) = (room(input, None)?, (None, None));
    let first = items(input, &mut ones.0, |input| Ok(input.triangle()))?;
    batch::triangles_cast_rays(first, items(input, &mut ones.1, Input::ray)?, &mut results)?;
    out.put_all(results)
}

pub(crate) fn contains_points(tables: &mut Tables, input: &mut Input, out: &mut Output) -> Done {
    let mut results = room(input, false)?;
    batch::contains_points(&tables.side(input)?.posed(), input.vertices()?, &mut results)?;
    out.put_flags(&results)
}

pub(crate) fn closest_to_points(tables: &mut Tables, input: &mut Input, out: &mut Output) -> Done {
    let mut results = room(input, None)?;
    batch::closest_to_points(&tables.side(input)?.posed(), input.vertices()?, &mut results)?;
    out.put_all(results.into_iter().flatten())
}

pub(crate) fn signed_distances(tables: &mut Tables, input: &mut Input, out: &mut Output) -> Done {
    let mut results = room(input, 0.0)?;
    batch::signed_distances(&tables.side(input)?.posed(), input.vertices()?, &mut results)?;
    out.put(&results[..])
}

pub(crate) fn cast_rays(tables: &mut Tables, input: &mut Input, out: &mut Output) -> Done {
    let mut results = room(input, None)?;
    batch::cast_rays(&tables.side(input)?.posed(), &rays(input)?, &mut results)?;
    out.put_all(results)
}

pub(crate) fn intersects_rays(tables: &mut Tables, input: &mut Input, out: &mut Output) -> Done {
    let mut results = room(input, false)?;
    batch::intersects_rays(&tables.side(input)?.posed(), &rays(input)?, &mut results)?;
    out.put_flags(&results)
}

/// Origins and directions, with one limit and one choice of faces for all.
fn rays(input: &mut Input) -> Done<Vec<tangere::Ray>> {
    let (max_t, front_faces_only) = (input.number(), input.flag());
    let rays = input.buffer::<f64>().as_chunks::<3>().0.as_chunks().0.iter().map(
        |&[origin, direction]| {
            tangere::Ray::new(origin, direction)
                .with_max_t(max_t)
                .with_front_faces_only(front_faces_only)
        },
    );
    Ok(rays.collect())
}
