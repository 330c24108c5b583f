//! What a scene file, a table, a model, a robot and a height map can say, and reading them.

pub mod body_keys;
pub mod field_keys;
pub mod file;
pub mod files;
pub mod form;
pub mod gltf;
pub mod height_file;
pub mod inner_keys;
pub mod locate;
pub mod mesh_file;
pub mod names;
pub mod replace;
pub mod robot;
pub mod robot_keys;
pub mod syntax;
pub mod table;
pub mod text;
pub mod times;
pub mod values;

mod obj_file;

pub mod notes;
