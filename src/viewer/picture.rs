use std::io::{self, Write};

/// An image in sRGB.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub(super) size: [u32; 2],
    pub(super) pixels: Vec<u8>,
}

impl Picture {
    /// Width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Red, green and blue of each pixel, row by row from the top.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// Writes it as a PNG file.
    pub fn write_png(&self, output: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(output, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.pixels)?;
        Ok(writer.finish()?)
    }
}

/// An animated GIF that repeats, written as its pictures come.
pub struct Animation<W: Write> {
    encoder: gif::Encoder<W>,
    size: [u32; 2],
    /// What is on show so far, and the time that it has taken, in hundredths of a second.
    shown: Vec<u8>,
    elapsed: f64,
}

impl<W: Write> std::fmt::Debug for Animation<W> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Animation").field("size", &self.size).finish_non_exhaustive()
    }
}

impl<W: Write> Animation<W> {
    /// For pictures of this width and height.
    pub fn new(output: W, size: [u32; 2]) -> io::Result<Self> {
        let [width, height] = size.map(|pixels| u16::try_from(pixels).map_err(io::Error::other));
        let mut encoder = gif::Encoder::new(output, width?, height?, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, size, shown: Vec::new(), elapsed: 0.0 })
    }

    /// Adds a picture, to be shown for so many seconds, and no less than the 0.02 that players honour.
    pub fn add(&mut self, picture: &Picture, seconds: f64) -> io::Result<()> {
        if picture.size != self.size {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "an animation's pictures must all be of its size"));
        }
        let is_first = self.shown.is_empty();
        self.shown.resize(picture.pixels.len(), 0);
        // A pixel that has hardly changed is left clear, which makes the file several times smaller.
        let change = |(new, old): (&[u8], &[u8])| {
            let is_kept = !is_first && new.iter().zip(old).all(|(new, old)| new.abs_diff(*old) <= 4);
            if is_kept { [0; 4] } else { [new[0], new[1], new[2], 255] }
        };
        let mut pixels: Vec<_> = picture.pixels.chunks(3).zip(self.shown.chunks(3)).flat_map(change).collect();
        let frame = gif::Frame::from_rgba_speed(self.size[0] as u16, self.size[1] as u16, &mut pixels, 10);
        // What the palette got wrong is drawn again in the next picture. Left alone, it would be a trail.
        let palette = frame.palette.as_deref().unwrap_or_default();
        for (shown, &entry) in self.shown.chunks_mut(3).zip(frame.buffer.iter()) {
            if frame.transparent != Some(entry) {
                shown.copy_from_slice(&palette[3 * usize::from(entry)..][..3]);
            }
        }
        let before = self.elapsed.round();
        self.elapsed += (100.0 * seconds).max(2.0);
        let delay = (self.elapsed.round() - before) as u16;
        self.encoder
            .write_frame(&gif::Frame { delay, dispose: gif::DisposalMethod::Keep, ..frame })
            .map_err(io::Error::other)
    }

    /// Ends the file, and gives back what it wrote to.
    pub fn finish(self) -> io::Result<W> {
        self.encoder.into_inner().map_err(io::Error::other)
    }
}
