//! Bodies' own colours and models, in pictures and in USD.

use std::sync::Arc;

use jostle::scene::Viewpoint;
use jostle::viewer::{Colouring, Painter};
use jostle::{BodyDefinition, Gpu, Look, Primitive, Shape, World};

use crate::support::*;

const SIDE: usize = 96;
const QUARTERS: [[u8; 3]; 4] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0]];

fn png([width, height]: [u32; 2], colour: impl Fn(u32, u32) -> [u8; 3]) -> Arc<[u8]> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let image = image::RgbImage::from_fn(width, height, |x, y| image::Rgb(colour(x, y)));
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner().into()
}

/// Red, green, blue and yellow, in the order of reading.
fn quartered(size: [u32; 2]) -> Arc<[u8]> {
    png(size, |x, y| QUARTERS[(2 * x / size[0] + 2 * (2 * y / size[1])) as usize])
}

/// A square 2 m wide that faces z, with the texture so many times across it.
fn square(texture: Option<Arc<[u8]>>, base_colour: [f32; 3], repeats: f32) -> Look {
    let corners = vec![[-1.0, 1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, -1.0, 0.0], [1.0, -1.0, 0.0]];
    let mut primitive = Primitive::new(corners, vec![[0, 2, 1], [1, 2, 3]]);
    primitive.texture_coordinates = vec![[0.0, 0.0], [repeats, 0.0], [0.0, repeats], [repeats; 2]];
    (primitive.texture, primitive.base_colour) = (texture, base_colour);
    Look::new([primitive]).unwrap()
}

fn speck(look: Look) -> BodyDefinition {
    BodyDefinition::dynamic(Shape::sphere(0.01)).with_look(look)
}

struct Studio {
    world: World,
    painter: Painter,
}

impl Studio {
    fn new(colouring: Colouring) -> Self {
        let gpu = Gpu::new().unwrap();
        let painter = Painter::new(&gpu, [SIDE as u32; 2]).unwrap().with_colouring(colouring);
        Self { world: World::new(&gpu, Default::default()).unwrap(), painter }
    }

    /// The pixels at these points of the plane z = 0, of which the picture has 4 m by 4 m.
    fn look_at<const N: usize>(&mut self, points: [[f32; 2]; N]) -> jostle::Result<[[u8; 3]; N]> {
        let picture = self.painter.paint(&mut self.world, Viewpoint::new([0.0, 0.0, 5.48], [0.0; 3]))?;
        let pixel = |metres: f32| ((0.5 + metres / 4.0) * SIDE as f32) as usize;
        Ok(points.map(|[x, y]| picture.pixels().as_chunks().0[SIDE * pixel(-y) + pixel(x)]))
    }

    /// The same, as words.
    fn hues<const N: usize>(&mut self, points: [[f32; 2]; N]) -> [&'static str; N] {
        self.look_at(points).unwrap().map(|pixel| match pixel.map(|part| part > 130) {
            [true, false, false] => "red",
            [false, true, false] => "green",
            [false, false, true] => "blue",
            [true, true, false] => "yellow",
            _ => "pale",
        })
    }
}

const IN_QUARTERS: [[f32; 2]; 4] = [[-0.5, 0.5], [0.5, 0.5], [-0.5, -0.5], [0.5, -0.5]];

#[test]
fn look_is_drawn_upright_at_its_scale_and_may_change() {
    let mut studio = Studio::new(Colouring::Body);
    let look = square(Some(quartered([64, 64])), [1.0; 3], 1.0);
    let body = studio.world.insert(speck(look.clone())).unwrap();
    assert_eq!(studio.hues(IN_QUARTERS), ["red", "green", "blue", "yellow"]);
    assert_eq!(studio.hues([[-1.5, 1.5]]), ["pale"]);
    let mut change = |change: &dyn Fn(BodyDefinition) -> BodyDefinition, points| {
        studio.world.modify(body, change).unwrap();
        studio.hues::<2>(points)
    };
    assert_eq!(change(&|body| body.with_look(look.scaled(2.0)), [[-1.5, 1.5], [1.5, -1.5]]), ["red", "yellow"]);
    let twice = square(Some(quartered([64, 64])), [1.0; 3], 2.0);
    assert_eq!(change(&|body| body.with_look(twice.clone()), [[0.25, -0.25], [0.75, -0.25]]), ["red", "green"]);
    // A base colour multiplies the texture, and a body's colour takes its place.
    let tinted = square(Some(quartered([64, 64])), [0.0, 1.0, 0.0], 1.0);
    assert_eq!(change(&|body| body.with_look(tinted.clone()), [[0.5, 0.5], [0.5, -0.5]]), ["green", "green"]);
    assert_eq!(change(&|body| body.with_colour([255, 0, 0]), [[-0.5, 0.5], [0.5, -0.5]]), ["red", "red"]);
}

#[test]
fn every_shape_and_kind_takes_its_colour() {
    let mut studio = Studio::new(Colouring::Body);
    let hull = || Shape::hull(Shape::cube(0.3).triangles().concat()).unwrap();
    let shapes = [Shape::sphere(0.3), Shape::cube(0.3), Shape::capsule(0.3, 0.1), hull()];
    for (x, shape) in [-1.5, -0.5, 0.5, 1.5].into_iter().zip(shapes) {
        let moving = BodyDefinition::dynamic(shape.clone()).with_position([x, 0.5, 0.0]).with_colour([0, 220, 0]);
        let still = BodyDefinition::fixed(shape).with_position([x, -0.5, 0.0]).with_colour([0, 0, 220]);
        studio.world.insert_batch([moving, still]).unwrap();
    }
    for (y, hue) in [(0.5, "green"), (-0.5, "blue")] {
        assert_eq!(studio.hues([-1.5, -0.5, 0.5, 1.5].map(|x| [x, y])), [hue; 4]);
    }
}

#[test]
fn colours_and_textures_are_srgb_and_fine_patterns_blend() {
    let mut studio = Studio::new(Colouring::Body);
    // Half of the light has the code 188.
    let checks = png([256, 256], |x, y| [255 * ((x + y) % 2) as u8; 3]);
    let bodies = [
        speck(square(None, [0.5; 3], 1.0)),
        speck(square(None, [1.0; 3], 1.0)).with_colour([188; 3]),
        speck(square(Some(png([1, 1], |_, _| [188; 3])), [1.0; 3], 1.0)),
        speck(square(Some(checks), [1.0; 3], 3.7)),
    ];
    let seen = bodies.map(|body| {
        let id = studio.world.insert(body).unwrap();
        let pixels = studio.look_at(IN_QUARTERS).unwrap();
        studio.world.remove(id).map(|()| pixels.concat()).unwrap()
    });
    assert!(seen.iter().all(|one| one.iter().zip(&seen[0]).all(|(one, first)| one.abs_diff(*first) <= 2)), "{seen:?}");
}

#[test]
fn speed_hides_a_look_and_a_colour() {
    let mut studio = Studio::new(Colouring::Speed);
    let look = square(Some(quartered([8, 8])), [0.0, 1.0, 0.0], 1.0).scaled(0.5);
    let fast = speck(look.clone()).with_position([1.0, 0.0, 0.0]).with_linear_velocity([0.0, 0.0, 5.0]);
    let shard = BodyDefinition::dynamic(Shape::hull(Shape::cube(0.3).triangles().concat()).unwrap());
    studio
        .world
        .insert_batch([speck(look).with_position([-1.0, 0.0, 0.0]), fast, shard.with_colour([0, 255, 0])])
        .unwrap();
    studio.painter.watch(&mut studio.world).unwrap();
    studio.world.step().unwrap();
    assert_eq!(studio.hues([[-1.2, 0.2], [0.0, 0.0], [1.2, 0.2]]), ["blue", "blue", "red"]);
}

#[test]
fn outsized_texture_is_scaled_and_a_damaged_one_is_named() {
    let mut studio = Studio::new(Colouring::Body);
    let wide = png([20_001, 3], |x, _| QUARTERS[x as usize / 10_001]);
    let body = studio.world.insert(speck(square(Some(wide), [1.0; 3], 1.0))).unwrap();
    assert_eq!(studio.hues([[-0.5, 0.5], [0.5, 0.5]]), ["red", "green"]);
    let whole = quartered([64, 64]);
    let mut vast = whole.to_vec();
    vast[16..24].copy_from_slice(&[0, 0, 234, 96, 0, 0, 234, 96]);
    let checksum = crc32fast::hash(&vast[12..29]);
    vast[29..33].copy_from_slice(&checksum.to_be_bytes());
    let cases: [(&[u8], _); 4] = [
        (&whole[..whole.len() / 2], "not a whole PNG"),
        (b"text", "PNG or JPEG"),
        (b"", "PNG or JPEG"),
        (&vast, "60000 x 60000"),
    ];
    for (bytes, words) in cases {
        studio.world.modify(body, |body| body.with_look(square(Some(bytes.into()), [1.0; 3], 1.0))).unwrap();
        let error = studio.look_at([]).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[cfg(unix)]
#[test]
fn usd_has_names_models_and_velocities() {
    let (folder, texture) = (Folder::new(), quartered([8, 8]));
    folder.write("texture.png", &texture);
    let text = r#"
        [[bodies]]
        name = "1 Kiste \"für\" \\n\n</Äpfel> @x@ }"
        shape = "hull"
        points = [[1, 0, 0], [3, 0, 0], [1, 2, 0], [1, 0, 2]]
        gravity_scale = 0
        linear_velocity = [1, 2, 3]
        angular_velocity = [0, 2, 0]
        [[bodies]]
        name = "rain"
        shape = "sphere"
        radius = 0.1
        position = [0, 50, 0]
        emit = { rate = 120, half_extents = [9, 1, 9] }"#;
    let mut run = jostle::scene::Scene::from_toml(text).unwrap().start(None).unwrap();
    let look = square(Some(texture), [0.5, 1.0, 0.25], 1.0);
    let others = [speck(look.scaled(3.0)), speck(look.clone()), speck(look).with_colour([255, 188, 0])];
    let ball = BodyDefinition::fixed(Shape::sphere(1.0)).with_colour([0, 0, 188]);
    for (place, body) in (1..).zip(others.into_iter().chain([ball])) {
        run.world.insert(body.with_position([10.0 * place as f32, 0.0, 0.0])).unwrap();
    }
    let mut recorder = jostle::export::Recorder::create(folder.path("my @film.usda")).unwrap();
    for _ in 0..4 {
        let states = run.world.read_states().wait().unwrap();
        recorder.write(&run, &states).unwrap();
        run.step().unwrap();
    }
    recorder.finish().unwrap();
    crate::outputs::run_python("read_back_looks.py", &folder);
}

#[test]
fn dominoes_fall_at_once_and_the_car_stays_in_the_picture() {
    let folder = Folder::new();
    folder.run("run dominoes --bodies 60 --steps 240 --backend cpu --out a.csv");
    let fallen = folder.rows("a.csv").iter().filter(|row| row[0] == 240.0 && row[4] < 0.6).count();
    assert!(fallen >= 54, "{fallen}");

    folder.run("render car --bodies 6 --steps 240 --every 240 --backend cpu --size 160x90 --out a.png");
    let [first, last] = ["a_0000.png", "a_0001.png"].map(|name| folder.picture(name).1);
    let is_body = |pixel: &&[u8; 3]| pixel.iter().max().unwrap() - pixel.iter().min().unwrap() > 60;
    let [first, last] = [first, last].map(|pixels| pixels[160 * 25..].iter().filter(is_body).count());
    assert!(first > 300 && last > first * 3 / 4, "{first} and {last}");
}
