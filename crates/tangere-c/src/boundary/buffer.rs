//! The caller's buffers of numbers, at any stride and alignment.

use std::borrow::Cow;
use std::ffi::c_void;
use std::ops::Range;
use std::slice;

use tangere::{Error, Indices, Scalar, Shape, Vertices};

use super::Argument;
use super::failure::Outcome;
use super::pointers::{Array, span};
use super::values::Value;
use crate::types::buffers::*;

/// Elements of `N` floats or doubles each.
pub(crate) struct Buffer<const N: usize> {
    pub(super) name: &'static str,
    start: *const u8,
    pub(crate) count: usize,
    stride: usize,
    is_double: bool,
    pub(super) span: Range<usize>,
}

impl<const N: usize> Buffer<N> {
    pub(crate) fn new(
        name: &'static str,
        start: *const c_void,
        count: usize,
        stride: usize,
        scalar: u32,
    ) -> Outcome<Self> {
        let size = match scalar {
            TANGERE_F32 => size_of::<[f32; N]>(),
            TANGERE_F64 => size_of::<[f64; N]>(),
            _ => {
                return Err(failure!(
                    TANGERE_ERROR_UNSUPPORTED,
                    name,
                    "the scalar type of {name} is {scalar}, but it must be TANGERE_F32 or TANGERE_F64"
                ));
            }
        };
        let (start, stride) = (start.cast(), if stride == 0 { size } else { stride });
        if stride < size {
            return Err(failure!(
                TANGERE_ERROR_LENGTH,
                name,
                "the stride of {name} is {stride} bytes, but its {N} numbers take {size}"
            ));
        }
        let span = span(name, start, count, [size, stride])?;
        Ok(Self { name, start, count, stride, is_double: scalar == TANGERE_F64, span })
    }

    /// `index` must be below the count.
    #[inline(always)]
    pub(crate) unsafe fn get(&self, index: usize) -> [f64; N] {
        if self.is_double { self.read::<f64>(index) } else { self.read::<f32>(index) }
    }

    #[inline(always)]
    unsafe fn read<S: Into<f64>>(&self, index: usize) -> [f64; N] {
        let (element, mut numbers) = (self.start.add(index * self.stride).cast::<S>(), [0.0; N]);
        for (at, number) in numbers.iter_mut().enumerate() {
            *number = element.add(at).read_unaligned().into();
        }
        numbers
    }

    pub(crate) unsafe fn elements(&self) -> impl Iterator<Item = [f64; N]> {
        (0..self.count).map(|index| self.get(index))
    }

    /// The buffer as a slice, if it holds packed and aligned doubles. `T` must be made of doubles
    /// alone, and take any value of them.
    pub(super) unsafe fn packed<'a, T>(&self) -> Option<&'a [T]> {
        let start = self.start.cast::<T>();
        let is_packed = self.is_double && self.stride == size_of::<[f64; N]>();
        (is_packed && self.count > 0 && start.is_aligned())
            .then(|| slice::from_raw_parts(start, self.span.len() / size_of::<T>()))
    }
}

impl Buffer<3> {
    /// [`Value::make`] of the vertices from `first` on, which must be there.
    #[inline(always)]
    pub(super) unsafe fn value<T: Value>(&self, first: usize) -> (T, bool) {
        if self.is_double {
            T::make(|at| self.read::<f64>(first + at))
        } else {
            T::make(|at| self.read::<f32>(first + at))
        }
    }

    pub(super) unsafe fn vertices<'a>(&self) -> Outcome<Vertices<'a>> {
        let bytes =
            if self.count == 0 { &[] } else { slice::from_raw_parts(self.start, self.span.len()) };
        let scalar = if self.is_double { Scalar::F64 } else { Scalar::F32 };
        Ok(Vertices::from_bytes(bytes, self.count, self.stride, scalar)?)
    }
}

impl Argument<tangere_vertices> for Buffer<3> {
    unsafe fn take(name: &'static str, vertices: tangere_vertices) -> Outcome<Self> {
        Self::new(name, vertices.data, vertices.count, vertices.stride, vertices.scalar)
    }
}

impl Argument<tangere_vertices> for Vertices<'_> {
    unsafe fn take(name: &'static str, vertices: tangere_vertices) -> Outcome<Self> {
        Buffer::<3>::take(name, vertices)?.vertices()
    }
}

impl Argument<tangere_matrices> for Buffer<16> {
    unsafe fn take(name: &'static str, matrices: tangere_matrices) -> Outcome<Self> {
        Self::new(name, matrices.data, matrices.count, matrices.stride, matrices.scalar)
    }
}

/// Calls a constructor of the library with the caller's indices.
pub(crate) unsafe fn with_indices(
    name: &'static str,
    tangere_indices { data, count, scalar }: tangere_indices,
    build: impl FnOnce(Indices) -> Result<Shape, Error>,
) -> Outcome<Shape> {
    Ok(match scalar {
        TANGERE_U16 => build((&*aligned::<u16>(Array::new(name, data.cast(), count)?)).into())?,
        TANGERE_U32 => build((&*aligned::<u32>(Array::new(name, data.cast(), count)?)).into())?,
        0 if data.is_null() && count == 0 => build(Indices::NONE)?,
        _ => {
            return Err(failure!(
                TANGERE_ERROR_UNSUPPORTED,
                name,
                "the scalar type of {name} is {scalar}, but it must be TANGERE_U16 or TANGERE_U32"
            ));
        }
    })
}

/// The array in place, or a copy where it is not aligned.
unsafe fn aligned<'a, T: Copy>(array: Array<T>) -> Cow<'a, [T]> {
    if array.count > 0 && array.start.is_aligned() {
        slice::from_raw_parts(array.start, array.count).into()
    } else {
        array.items().collect()
    }
}
