//! Array calls: their inputs, and the loop over them.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::slice;

use tangere::batch::Items;
use tangere::{Aabb, Error, Pose, Posed, Ray, Triangle};

use super::Argument;
use super::arguments::{place, pose_of};
use super::buffer::Buffer;
use super::failure::{Failure, Outcome};
use super::pointers::Array;
use super::values::{AXES, Point, Value, fault, in_range};
use crate::types::buffers::{TANGERE_REPEAT, tangere_vertices};
use crate::types::handles::tangere_posed;
use crate::types::options::tangere_ray_options;

/// How many items are unpacked ahead. A query that reads what has only just been stored stalls, and
/// a long block would leave the memory idle while it is worked on.
const BLOCK: usize = 8;

/// An input with one item for each result, or a pair of such inputs.
pub(crate) trait Source {
    type Item: Copy;

    /// The number of items and the argument that sets it, unless one item is repeated.
    fn count(&self) -> Outcome<Option<(usize, &'static str)>>;
    /// The name of an argument that has some of these addresses.
    fn overlap(&self, addresses: &Range<usize>) -> Option<&'static str>;
    /// `index` must be below the count.
    unsafe fn item(&self, index: usize) -> Outcome<Self::Item>;

    /// The number of results.
    fn length(&self) -> Outcome<usize> {
        Ok(self.count()?.map_or(1, |(count, _)| count))
    }
}

fn overlaps(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

/// The output of an array call, with room for a result for each item.
fn output<C>(name: &'static str, start: *mut C, source: &impl Source) -> Outcome<Array<C>> {
    let output = Array::new(name, start, source.length()?)?;
    match source.overlap(&output.span) {
        Some(input) => Err(failure!(TANGERE_ERROR_POINTER, name, "{name} overlaps {input}")),
        None => Ok(output),
    }
}

#[inline(always)]
pub(crate) unsafe fn fill<S: Source, C, R: Into<C>>(
    name: &'static str,
    results: *mut C,
    source: &S,
    query: impl Fn(&S::Item) -> R,
) -> Outcome {
    try_fill(name, results, source, |_, item| Ok(query(item).into()))
}

/// As [`fill`], for a query that can fail and is told which item it has.
#[inline(always)]
pub(crate) unsafe fn try_fill<S: Source, C>(
    name: &'static str,
    results: *mut C,
    source: &S,
    query: impl Fn(usize, &S::Item) -> Outcome<C>,
) -> Outcome {
    let results = output(name, results, source)?;
    let mut block = [MaybeUninit::uninit(); BLOCK];
    for start in (0..results.count).step_by(BLOCK) {
        let range = start..results.count.min(start + BLOCK);
        for (index, slot) in range.clone().zip(&mut block) {
            slot.write(source.item(index)?);
        }
        for (index, slot) in range.zip(&block) {
            results.write(index, query(index, slot.assume_init_ref())?);
        }
    }
    Ok(())
}

/// As [`fill`], by one of the library's batches on a shape, which is faster than its single calls.
pub(crate) unsafe fn fill_by_blocks<S: Source, C, R: Copy + Default + Into<C>>(
    name: &'static str,
    results: *mut C,
    source: &S,
    batch: impl Fn(&[S::Item], &mut [R]) -> Result<(), Error>,
) -> Outcome {
    /// As many as the library takes down a tree together.
    const LENGTH: usize = 64;
    let results = output(name, results, source)?;
    let (mut items, mut found) =
        (Vec::with_capacity(results.count.min(LENGTH)), [R::default(); LENGTH]);
    for start in (0..results.count).step_by(LENGTH) {
        let range = start..results.count.min(start + LENGTH);
        items.clear();
        for index in range.clone() {
            items.push(source.item(index)?);
        }
        batch(&items, &mut found[..items.len()])?;
        range.zip(&found).for_each(|(index, &result)| results.write(index, result.into()));
    }
    Ok(())
}

/// Fills `hits` by one of the library's batches.
pub(crate) unsafe fn fill_by_batch<'a, A: Batched, B: Batched>(
    hits: *mut bool,
    sides: &'a (Values<A>, Values<B>),
    batch: impl FnOnce(Items<'a, A>, Items<'a, B>, &mut [bool]) -> Result<(), Error>,
) -> Outcome {
    let count = output("hits", hits, sides)?.count;
    if count == 0 {
        return Ok(());
    }
    // A `bool` that Rust holds a reference to must already be 0 or 1.
    hits.write_bytes(0, count);
    let hits = slice::from_raw_parts_mut(hits, count);
    batch(A::items(&sides.0)?, B::items(&sides.1)?, hits).map_err(|error| {
        // Reading that item again gives the fault under the argument's name in C.
        let named = error.index().and_then(|index| sides.item(index).err());
        named.unwrap_or_else(|| error.into())
    })
}

impl<A: Source, B: Source> Source for (A, B) {
    type Item = (A::Item, B::Item);

    fn count(&self) -> Outcome<Option<(usize, &'static str)>> {
        match (self.0.count()?, self.1.count()?) {
            (Some((count, first)), Some((other, second))) if count != other => Err(failure!(
                TANGERE_ERROR_LENGTH,
                second,
                "{first} has {count} items, but {second} has {other}"
            )
            .at(count.min(other))),
            (first, second) => Ok(first.or(second)),
        }
    }

    fn overlap(&self, addresses: &Range<usize>) -> Option<&'static str> {
        self.0.overlap(addresses).or(self.1.overlap(addresses))
    }

    #[inline(always)]
    unsafe fn item(&self, index: usize) -> Outcome<Self::Item> {
        Ok((self.0.item(index)?, self.1.item(index)?))
    }
}

/// Points, segments, boxes, rays or triangles in a vertex buffer.
pub(crate) struct Values<T> {
    buffer: Buffer<3>,
    /// Vertices from one item to the next, which is 0 for a repeated one.
    step: usize,
    repeated: Option<T>,
}

impl<T: Value> Argument<tangere_vertices> for Values<T> {
    unsafe fn take(name: &'static str, vertices: tangere_vertices) -> Outcome<Self> {
        let plain = tangere_vertices { scalar: vertices.scalar & !TANGERE_REPEAT, ..vertices };
        let mut values =
            Self { buffer: Buffer::take(name, plain)?, step: T::VERTICES, repeated: None };
        let (count, noun, each) = (vertices.count, T::NOUN, T::VERTICES);
        if vertices.scalar & TANGERE_REPEAT != 0 {
            if count != each {
                return Err(failure!(
                    TANGERE_ERROR_LENGTH,
                    name,
                    "{name} has {count} vertices, but with TANGERE_REPEAT it must be one {noun}"
                ));
            }
            (values.step, values.repeated) = (0, Some(values.item(0)?));
        } else if count % each != 0 {
            let last = count / each;
            return Err(failure!(
                TANGERE_ERROR_LENGTH,
                name,
                "the {count} vertices of {name} end in the middle of {noun} {last}"
            )
            .at(last));
        }
        Ok(values)
    }
}

impl<T: Value> Values<T> {
    #[cold]
    unsafe fn unsound(&self, index: usize) -> Failure {
        let (name, noun, first) = (self.buffer.name, T::NOUN, index * self.step);
        let vertices: Vec<Point> = (0..T::VERTICES).map(|at| self.buffer.get(first + at)).collect();
        let flaw = T::make(|at| vertices[at]).0.flaw();
        if let Some(flaw) = flaw.filter(|_| in_range(vertices.as_flattened())) {
            return flaw.in_element(name, index);
        }
        let (at, fault) = fault(vertices.as_flattened());
        let (vertex, axis) = (first + at / 3, AXES[at % 3]);
        failure!(
            TANGERE_ERROR_NUMBER,
            name,
            "vertex {vertex} of {name} ({noun} {index}) has {axis} = {fault}"
        )
        .at(index)
    }
}

impl<T: Value> Source for Values<T> {
    type Item = T;

    fn count(&self) -> Outcome<Option<(usize, &'static str)>> {
        Ok(self.repeated.is_none().then_some((self.buffer.count / T::VERTICES, self.buffer.name)))
    }

    fn overlap(&self, addresses: &Range<usize>) -> Option<&'static str> {
        overlaps(&self.buffer.span, addresses).then_some(self.buffer.name)
    }

    #[inline(always)]
    unsafe fn item(&self, index: usize) -> Outcome<T> {
        match self.buffer.value(index * self.step) {
            (value, true) => Ok(value),
            _ => Err(self.unsound(index)),
        }
    }
}

/// Rays in a vertex buffer, with the options that they share.
pub(crate) struct Rays(Values<Ray>, tangere_ray_options);

impl Rays {
    pub(crate) unsafe fn new(
        rays: tangere_vertices,
        options: *const tangere_ray_options,
    ) -> Outcome<Self> {
        Ok(Self(take!(rays as Values<Ray>), take!(options as tangere_ray_options)))
    }
}

impl Source for Rays {
    type Item = Ray;

    fn count(&self) -> Outcome<Option<(usize, &'static str)>> {
        self.0.count()
    }

    fn overlap(&self, addresses: &Range<usize>) -> Option<&'static str> {
        self.0.overlap(addresses)
    }

    #[inline(always)]
    unsafe fn item(&self, index: usize) -> Outcome<Ray> {
        Ok(self.1.on(self.0.item(index)?))
    }
}

/// A value that the library has batches of.
pub(crate) trait Batched: Value {
    unsafe fn items(values: &Values<Self>) -> Outcome<Items<'_, Self>>;
}

impl Batched for Aabb {
    unsafe fn items(values: &Values<Self>) -> Outcome<Items<'_, Self>> {
        Ok(values.repeated.as_ref().map_or(values.buffer.vertices()?.into(), Items::from))
    }
}

/// These are their doubles, whatever those are, so packed ones are used in place.
macro_rules! plain_values {
    ($($kind:ty),+) => {$(
        impl Batched for $kind {
            unsafe fn items(values: &Values<Self>) -> Outcome<Items<'_, Self>> {
                const { assert!(size_of::<Self>() == Self::VERTICES * size_of::<Point>()) };
                Ok(match (&values.repeated, values.buffer.packed::<Self>()) {
                    (Some(value), _) => value.into(),
                    (None, Some(values)) => values.into(),
                    (None, None) => values.buffer.vertices()?.into(),
                })
            }
        }
    )+};
}
plain_values!(Point, Triangle);

impl Source for Buffer<16> {
    type Item = Pose;

    fn count(&self) -> Outcome<Option<(usize, &'static str)>> {
        Ok(Some((self.count, self.name)))
    }

    fn overlap(&self, addresses: &Range<usize>) -> Option<&'static str> {
        overlaps(&self.span, addresses).then_some(self.name)
    }

    #[inline(always)]
    unsafe fn item(&self, index: usize) -> Outcome<Pose> {
        pose_of("pose", self.get(index)).map_err(|failure| failure.in_element(self.name, index))
    }
}

/// The shapes outlive the call, which is as long as an item is used.
impl Source for Array<tangere_posed> {
    type Item = Posed<'static>;

    fn count(&self) -> Outcome<Option<(usize, &'static str)>> {
        Ok(Some((self.count, self.name)))
    }

    fn overlap(&self, addresses: &Range<usize>) -> Option<&'static str> {
        overlaps(&self.span, addresses).then_some(self.name)
    }

    #[inline]
    unsafe fn item(&self, index: usize) -> Outcome<Self::Item> {
        let posed = self.start.add(index).read_unaligned();
        place(posed).map_err(|failure| failure.in_element(self.name, index))
    }
}
