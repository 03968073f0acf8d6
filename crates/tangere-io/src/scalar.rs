//! The number types of binary formats.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ByteOrder {
    Little,
    Big,
}

impl Scalar {
    #[inline]
    pub(crate) fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// The number that `bytes` start with, unless they are too few.
    #[inline(always)]
    pub(crate) fn read(self, bytes: &[u8], order: ByteOrder) -> Option<f64> {
        macro_rules! read {
            ($type:ty) => {
                match order {
                    ByteOrder::Little => <$type>::from_le_bytes(*bytes.first_chunk()?) as f64,
                    ByteOrder::Big => <$type>::from_be_bytes(*bytes.first_chunk()?) as f64,
                }
            };
        }
        Some(match self {
            Self::I8 => read!(i8),
            Self::U8 => read!(u8),
            Self::I16 => read!(i16),
            Self::U16 => read!(u16),
            Self::I32 => read!(i32),
            Self::U32 => read!(u32),
            Self::I64 => read!(i64),
            Self::U64 => read!(u64),
            Self::F32 => read!(f32),
            Self::F64 => read!(f64),
        })
    }
}

/// The little-endian 32-bit length or count at an offset, unless the bytes end before it does.
pub(crate) fn u32_at(bytes: &[u8], offset: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize)
}
