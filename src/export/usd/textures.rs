//! The folder of textures beside the file.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::platform::atomic_file::{CompleteFiles, folder_of, temporary_prefix};

/// Each is named for its contents, so none that an earlier film uses is replaced by another picture.
#[derive(Debug)]
pub struct Textures {
    folder: PathBuf,
    /// By the address of the bytes: their file's name, and the bytes.
    files: HashMap<usize, (String, Arc<[u8]>)>,
}

impl Textures {
    pub fn beside(path: &Path) -> Self {
        // These would end an asset's path, or be read as a pattern in it.
        let is_barred = |letter: char| letter.is_control() || r#"@\[]<>`$%"#.contains(letter);
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().replace(is_barred, "_");
        Self { folder: path.with_file_name(format!("{stem}_textures")), files: HashMap::new() }
    }

    /// Gives its path from the USD file.
    pub fn add(&mut self, bytes: &Arc<[u8]>) -> String {
        let (name, _) = self.files.entry(bytes.as_ptr().addr()).or_insert_with(|| {
            let extension =
                if matches!(image::guess_format(bytes), Ok(image::ImageFormat::Jpeg)) { "jpg" } else { "png" };
            (format!("{:08x}-{}.{extension}", crc32fast::hash(bytes), bytes.len()), Arc::clone(bytes))
        });
        format!("./{}/{name}", self.folder.file_name().unwrap_or_default().to_string_lossy())
    }

    pub fn complete(self) -> io::Result<CompleteFiles> {
        let mut files = CompleteFiles::default();
        if self.files.is_empty() {
            return Ok(files);
        }
        let staging = tempfile::Builder::new().prefix(&temporary_prefix()).tempdir_in(folder_of(&self.folder))?;
        for (name, bytes) in self.files.into_values().collect::<HashMap<_, _>>() {
            std::fs::write(staging.path().join(&name), bytes)?;
            files.moves.push([staging.path().join(&name), self.folder.join(name)]);
        }
        files.folders.push(staging);
        Ok(files)
    }
}
