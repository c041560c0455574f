//! Data, edits to it, and containers written by encoders other than the engine's.

use hotwick_delta::{apply, diff};
use lz4::block::CompressionMode;
use miniz_oxide::deflate::{compress_to_vec, compress_to_vec_zlib};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::io::Write;

pub fn config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig {
        cases,
        rng_seed,
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Makes a patch, checks it, and gives its size.
#[track_caller]
pub fn round_trip(old: &[u8], new: &[u8]) -> usize {
    let patch = diff(old, new).unwrap();
    assert!(apply(old, &patch).unwrap() == new);
    patch.len()
}

pub fn noise(seed: u64, size: usize) -> Vec<u8> {
    let mut bytes = vec![0; size];
    blake3::Hasher::new()
        .update(&seed.to_le_bytes())
        .finalize_xof()
        .fill(&mut bytes);
    bytes
}

/// Compresses about as well as source code does.
pub fn text(seed: u64, size: usize) -> Vec<u8> {
    let letters: Vec<u8> = noise(seed ^ 1 << 60, 4096)
        .iter()
        .map(|byte| b'a' + byte % 26)
        .collect();
    let picks = noise(seed, size);
    let words = picks.as_chunks().0.iter().map(|&[a, b]| {
        let word = usize::from(a) * usize::from(b) / 128;
        letters[word * 8..][..2 + word % 7].iter().chain(b" ")
    });
    words
        .flatten()
        .copied()
        .chain([b'.'].repeat(size))
        .take(size)
        .collect()
}

#[derive(Clone, Debug)]
pub struct Edit {
    at: usize,
    remove: usize,
    insert: Vec<u8>,
}

pub fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let edit = (
        any::<usize>(),
        0..60usize,
        prop::collection::vec(any::<u8>(), 0..40),
    );
    prop::collection::vec(
        edit.prop_map(|(at, remove, insert)| Edit { at, remove, insert }),
        1..5,
    )
}

pub fn edited(bytes: &[u8], edits: &[Edit]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for edit in edits {
        let at = edit.at % (bytes.len() + 1);
        bytes.splice(
            at..bytes.len().min(at + edit.remove),
            edit.insert.iter().copied(),
        );
    }
    bytes
}

/// Has every optional field.
pub fn gzip(plain: &[u8], level: u8) -> Vec<u8> {
    let header = b"\x1f\x8b\x08\x1e\0\0\0\0\0\x03\x02\0hiname\0comment\0cc";
    let trailer = [crc32fast::hash(plain), plain.len() as u32].map(u32::to_le_bytes);
    [
        header.as_slice(),
        &compress_to_vec(plain, level),
        trailer.as_flattened(),
    ]
    .concat()
}

/// Members at level 0 are stored. `flags` 1 marks them as encrypted, and 8 puts their sizes after.
pub fn zip(members: &[(&[u8], u8)], flags: u8) -> Vec<u8> {
    let (mut out, mut directory) = (Vec::new(), Vec::new());
    for (index, &(plain, level)) in members.iter().enumerate() {
        let (method, packed) = if level == 0 {
            (0, plain.to_vec())
        } else {
            (8, compress_to_vec(plain, level))
        };
        let sizes = [
            crc32fast::hash(plain),
            packed.len() as u32,
            plain.len() as u32,
        ]
        .map(u32::to_le_bytes);
        let (common, name) = (
            [20, 0, flags, 0, method, 0, 0, 0, 33, 0],
            [b'a' + index as u8],
        );
        let (sizes, place) = (sizes.as_flattened(), (out.len() as u32).to_le_bytes());
        directory.extend(
            [
                b"PK\x01\x02\x14\0".as_slice(),
                &common,
                sizes,
                &[1],
                &[0; 13],
                &place,
                &name,
            ]
            .concat(),
        );
        let (before, after) = if flags & 8 == 0 {
            (sizes, &[][..])
        } else {
            (&[0; 12][..], sizes)
        };
        // The three extra bytes are padding, as an apk has.
        out.extend(
            [
                b"PK\x03\x04".as_slice(),
                &common,
                before,
                &[1, 0, 3, 0],
                &name,
                &[0; 3],
                &packed,
                after,
            ]
            .concat(),
        );
    }
    let count = [members.len() as u8, 0];
    let extent = [directory.len(), out.len()].map(|size| (size as u32).to_le_bytes());
    [
        &out,
        &directory,
        b"PK\x05\x06\0\0\0\0".as_slice(),
        &count,
        &count,
        extent.as_flattened(),
        &[0; 2],
    ]
    .concat()
}

/// An RGBA image whose rows use each filter in turn, in chunks of `chunk` bytes.
pub fn png(rgba: &[u8], width: usize, chunk: usize, interlaced: bool) -> Vec<u8> {
    let (stride, mut filtered) = (width * 4, Vec::new());
    for (y, row) in rgba.chunks_exact(stride).enumerate() {
        filtered.push(y as u8 % 5);
        for (x, byte) in row.iter().enumerate() {
            let near = |up, left| match y >= up && x >= left {
                true => i32::from(rgba[(y - up) * stride + x - left]),
                false => 0,
            };
            let (a, b, c) = (near(0, 4), near(1, 0), near(1, 4));
            let paeth = [a, b, c]
                .into_iter()
                .min_by_key(|it| (a + b - c - it).abs())
                .unwrap();
            filtered.push(byte.wrapping_sub([0, a, b, (a + b) / 2, paeth][y % 5] as u8));
        }
    }
    let sides = [width, rgba.len() / stride].map(|side| (side as u32).to_be_bytes());
    let header = [sides.as_flattened(), &[8, 6, 0, 0, interlaced.into()]].concat();
    let zlib = compress_to_vec_zlib(&filtered, 6);
    let chunks = zlib.chunks(chunk).map(|data| (b"IDAT", data));
    let mut out = b"\x89PNG\r\n\x1a\n".to_vec();
    for (kind, data) in [(b"IHDR", &header[..])]
        .into_iter()
        .chain(chunks)
        .chain([(b"IEND", &[][..])])
    {
        let body = [kind, data].concat();
        out.extend(
            [
                &(data.len() as u32).to_be_bytes()[..],
                &body,
                &crc32fast::hash(&body).to_be_bytes(),
            ]
            .concat(),
        );
    }
    out
}

#[derive(Clone, Copy, Debug)]
pub enum Method {
    Stored,
    Lzma,
    Lz4,
    Lz4Hc(i32),
}

#[derive(Clone, Copy, Debug)]
pub struct Bundle {
    pub format: u32,
    pub pads_header: bool,
    pub pads_blocks: bool,
    pub table_last: bool,
    pub table: Method,
    pub blocks: Method,
    pub block_size: usize,
}

impl Method {
    fn pack(self, plain: &[u8]) -> (u32, Vec<u8>) {
        let lz4 = |mode| lz4::block::compress(plain, mode, false).unwrap();
        match self {
            Method::Stored => (0, plain.to_vec()),
            Method::Lzma => {
                let mut options = lzma_rust2::LzmaOptions::with_preset(6);
                options.dict_size = 512 << 10;
                let header = b"\x5d\0\0\x08\0".to_vec();
                let mut writer = lzma_rust2::LzmaWriter::new_no_header(
                    header,
                    &options,
                    plain.len().is_multiple_of(2),
                )
                .unwrap();
                writer.write_all(plain).unwrap();
                (1, writer.finish().unwrap())
            }
            Method::Lz4 => (2, lz4(None)),
            Method::Lz4Hc(level) => (3, lz4(Some(CompressionMode::HIGHCOMPRESSION(level)))),
        }
    }
}

impl Bundle {
    pub const UNITY_6: Bundle = Bundle {
        format: 8,
        pads_header: true,
        pads_blocks: true,
        table_last: false,
        table: Method::Lz4Hc(12),
        blocks: Method::Lz4Hc(12),
        block_size: 16 << 10,
    };

    pub fn of(self, plain: &[u8]) -> Vec<u8> {
        let (mut table, mut blocks) = (vec![0; 16], Vec::new());
        table.extend((plain.len().div_ceil(self.block_size) as u32).to_be_bytes());
        for block in plain.chunks(self.block_size) {
            let (method, packed) = self.blocks.pack(block);
            table.extend(
                [block.len(), packed.len()]
                    .map(|size| (size as u32).to_be_bytes())
                    .as_flattened(),
            );
            table.extend([0, method as u8 | 0x40]);
            blocks.extend(packed);
        }
        table.extend(
            [
                &[0, 0, 0, 1][..],
                &[0; 8],
                &(plain.len() as u64).to_be_bytes(),
                b"\0\0\0\x04CAB-0\0",
            ]
            .concat(),
        );
        let (method, packed_table) = self.table.pack(&table);
        let flags =
            method | 0x40 | u32::from(self.table_last) << 7 | u32::from(self.pads_blocks) << 9;

        let mut out = [
            b"UnityFS\0".as_slice(),
            &self.format.to_be_bytes(),
            b"5.x.x\x002019.4.15f1\0",
        ]
        .concat();
        let size_at = out.len();
        out.extend(
            [0, 0, packed_table.len() as u32, table.len() as u32, flags]
                .map(u32::to_be_bytes)
                .as_flattened(),
        );
        let pad = |out: &mut Vec<u8>, pads| {
            out.resize(out.len().next_multiple_of(if pads { 16 } else { 1 }), 0)
        };
        let (before, after) = packed_table.split_at(if self.table_last {
            0
        } else {
            packed_table.len()
        });
        pad(&mut out, self.pads_header);
        out.extend(before);
        pad(&mut out, self.pads_blocks);
        out.extend([&blocks, after].concat());
        let size = (out.len() as u64).to_be_bytes();
        out[size_at..][..8].copy_from_slice(&size);
        out
    }
}

/// Blocks of colour with some grain, in as many colours as `mask` allows.
pub fn picture(seed: u64, width: usize, height: usize, mask: u8) -> Vec<u8> {
    let grain = noise(seed, width * height * 4 + 4);
    let pixel = |at: usize| {
        let from = if grain[at] < 40 {
            at
        } else {
            at / width / 3 * width + at % width / 3
        };
        [0, 1, 2, 3].map(|channel| grain[from * 4 + channel] & mask.rotate_left(channel as u32 / 2))
    };
    (0..width * height).flat_map(pixel).collect()
}

/// Pictures 64 pixels square that each suit another prediction.
pub fn gradients() -> impl Iterator<Item = Vec<u8>> {
    let shapes: [fn(usize, usize) -> usize; 4] =
        [|x, _| x * x, |_, y| y * y, |x, y| x * y / 8, |x, y| x + y];
    shapes
        .into_iter()
        .flat_map(|shape| [(shape, 0), (shape, 3)])
        .map(|(shape, rough)| {
            let value = |at: usize| {
                shape(at / 4 % 64, at / 256) * (1 + at % 4)
                    + at / 4 * usize::from(at % 4 == 3) / 600
            };
            let grain = noise(1, 64 * 64 * 4).into_iter().enumerate();
            grain
                .map(|(at, grain)| (value(at) as u8).wrapping_add(grain & rough))
                .collect()
        })
}
