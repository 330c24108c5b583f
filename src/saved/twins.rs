//! Conversions between a type of the engine's and its saved form, while the two happen to be alike. When the engine's
//! changes, this stops compiling, and the conversion is then written out.

macro_rules! twins {
    (enum $live:ty, $saved:ty: $($variant:ident $(($($field:ident),*))?),*) => {
        $crate::saved::twins::twins!(@enum $live, $saved: $($variant $(($($field),*))?),*);
        $crate::saved::twins::twins!(@enum $saved, $live: $($variant $(($($field),*))?),*);
    };
    (@enum $from:ty, $to:ty: $($variant:ident $(($($field:ident),*))?),*) => {
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                type Given = $from;
                match value { $(Given::$variant $(($($field),*))? => Self::$variant $(($($field),*))?),* }
            }
        }
    };
    (struct $live:ty, $saved:ty: $($field:ident),*) => {
        $crate::saved::twins::twins!(@struct $live, $saved: $($field),*);
        $crate::saved::twins::twins!(@struct $saved, $live: $($field),*);
    };
    (@struct $from:ty, $to:ty: $($field:ident),*) => {
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                Self { $($field: value.$field),* }
            }
        }
    };
}
pub(crate) use twins;
