//! What the colours mean.

/// What a body's colour shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Colouring {
    /// Each body has its own.
    #[default]
    Body,
    /// From blue at rest to red.
    Speed,
    /// Blue asleep, orange awake.
    Sleep,
    /// The sum of its contact forces, from blue at its own weight on Earth to red at 256 times that.
    Load,
    /// This and the next two show the meshes' [wall maps](crate::WallMap), and leave all other bodies out.
    Pressure,
    /// As `Pressure`.
    Shear,
    /// As `Pressure`.
    Wear,
    /// The substeps of its island, from blue at the least to red at 64 times that.
    Effort,
}

impl Colouring {
    /// Every one, in this order. Later releases may add more at the end.
    pub const ALL: &[Self] =
        &[Self::Body, Self::Speed, Self::Sleep, Self::Load, Self::Pressure, Self::Shear, Self::Wear, Self::Effort];

    /// Whether steps must leave a reading of each body for it.
    pub(super) fn has_readings(self) -> bool {
        matches!(self, Self::Speed | Self::Load | Self::Effort)
    }

    /// Of the part of a wall map that it shows, if it shows one.
    pub(super) fn wall_unit(self) -> Option<&'static str> {
        match self {
            Self::Pressure | Self::Shear => Some("Pa"),
            Self::Wear => Some("Pa m"),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub colouring: Colouring,
    pub shows_contacts: bool,
}

/// sRGB: the five stops of the ramp, and then asleep and awake.
pub const COLOURS: [[u8; 3]; 7] =
    [[44, 72, 160], [40, 160, 190], [150, 205, 110], [250, 190, 50], [225, 55, 45], [96, 130, 190], [245, 150, 50]];

/// The speed at the top of the ramp, m/s: about that of a fall through five bodies of this size.
pub fn top_speed(typical_size: f32) -> f32 {
    let speed = 10.0 * typical_size.sqrt();
    let unit = 10f32.powf(speed.log10().floor());
    (speed / unit).round() * unit
}

/// The light that an sRGB code stands for, from 0 to 1.
pub fn linear(code: u8) -> f32 {
    egui::ecolor::linear_f32_from_gamma_u8(code)
}

pub fn srgb(light: f32) -> u8 {
    egui::ecolor::gamma_u8_from_linear_f32(light)
}

/// As a vertex holds a colour.
pub fn fixed_point([red, green, blue]: [f32; 3], alpha: f32) -> [u16; 4] {
    [red, green, blue, alpha].map(|part| (part * f32::from(u16::MAX)).round() as u16)
}
