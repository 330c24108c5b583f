//! A `UsdPreviewSurface` for each colour and texture.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use super::text::tuple;
use super::textures::Textures;
use crate::platform::atomic_file::CompleteFiles;

#[derive(Debug)]
pub struct Materials {
    textures: Textures,
    /// By the bits of the colour, and the texture's path.
    numbers: HashMap<([u32; 3], Option<String>), usize>,
}

fn path_of_number(number: usize) -> String {
    format!("/Jostle/Materials/Material{number}")
}

impl Materials {
    pub fn beside(path: &Path) -> Self {
        Self { textures: Textures::beside(path), numbers: HashMap::new() }
    }

    /// `colour` is linear, and multiplies the texture.
    pub fn path_of(&mut self, colour: [f32; 3], texture: Option<&Arc<[u8]>>) -> String {
        let (key, next) =
            ((colour.map(f32::to_bits), texture.map(|bytes| self.textures.add(bytes))), self.numbers.len());
        path_of_number(*self.numbers.entry(key).or_insert(next))
    }

    /// Gives the textures' files.
    pub fn write(self, file: &mut impl Write) -> io::Result<CompleteFiles> {
        let mut all: Vec<_> = self.numbers.into_iter().collect();
        all.sort_unstable_by_key(|material| material.1);
        if !all.is_empty() {
            writeln!(file, "    def Scope \"Materials\"\n    {{")?;
            for ((colour, texture), number) in all {
                write_material(file, number, colour.map(f32::from_bits), texture.as_deref())?;
            }
            writeln!(file, "    }}")?;
        }
        self.textures.complete()
    }
}

fn write_material(file: &mut impl Write, number: usize, colour: [f32; 3], texture: Option<&str>) -> io::Result<()> {
    let (path, [red, green, blue]) = (path_of_number(number), colour);
    let diffuse = match texture {
        Some(_) => format!(".connect = <{path}/Texture.outputs:rgb>"),
        None => format!(" = {}", tuple(colour)),
    };
    writeln!(
        file,
        r#"        def Material "Material{number}"
        {{
            token outputs:surface.connect = <{path}/Surface.outputs:surface>
            def Shader "Surface"
            {{
                uniform token info:id = "UsdPreviewSurface"
                color3f inputs:diffuseColor{diffuse}
                token outputs:surface
            }}"#
    )?;
    if let Some(texture) = texture {
        let scale = tuple([red, green, blue, 1.0]);
        writeln!(
            file,
            r#"            def Shader "Coordinates"
            {{
                uniform token info:id = "UsdPrimvarReader_float2"
                string inputs:varname = "st"
                float2 outputs:result
            }}
            def Shader "Texture"
            {{
                uniform token info:id = "UsdUVTexture"
                asset inputs:file = @{texture}@
                token inputs:sourceColorSpace = "sRGB"
                float2 inputs:st.connect = <{path}/Coordinates.outputs:result>
                token inputs:wrapS = "repeat"
                token inputs:wrapT = "repeat"
                float4 inputs:scale = {scale}
                float3 outputs:rgb
            }}"#
        )?;
    }
    writeln!(file, "        }}")
}
