use std::path::PathBuf;
use std::process::{Command, Output};

pub const CRATE_ON_FLOOR: &str = r#"
[[bodies]]
kind = "static"
shape = "plane"

[[bodies]]
name = "Kiste für Äpfel"
shape = "box"
half_extents = [0.5, 0.5, 0.5]
position = [0, 1, 0]
"#;

/// An empty folder to run the program in, with no display.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_jostle"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    }

    /// Standard output, after success.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn summary(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    #[track_caller]
    pub fn fails(&self, arguments: &str, status: i32, words: &[&str]) {
        failed(&self.command(arguments).output().unwrap(), status, words);
    }

    /// The numbers of a CSV file, below its header.
    pub fn rows(&self, name: &str) -> Vec<Vec<f64>> {
        self.read(name)
            .lines()
            .skip(1)
            .map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect())
            .collect()
    }

    /// The width, and the pixels.
    pub fn picture(&self, name: &str) -> (usize, Vec<[u8; 3]>) {
        let mut reader =
            png::Decoder::new(std::io::Cursor::new(std::fs::read(self.path(name)).unwrap())).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        (reader.next_frame(&mut bytes).unwrap().width as usize, bytes.as_chunks().0.to_vec())
    }
}

#[track_caller]
pub fn failed(output: &Output, status: i32, words: &[&str]) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{message}");
    assert!(
        words.iter().all(|word| message.contains(word)) && !message.contains("panicked"),
        "{words:?} in: {message}"
    );
}

/// Bodies are painted in strong colours, and scenery and sky in weak ones.
pub fn is_warm(&[red, _, blue]: &[u8; 3]) -> bool {
    i32::from(red) > i32::from(blue) + 50
}
