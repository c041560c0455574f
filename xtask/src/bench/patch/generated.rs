//! Pairs that are too large to keep in a corpus.

use super::Files;
use crate::bench::publish::noise;
use anyhow::{Context, Result, ensure};
use lz4::block::{CompressionMode, compress, decompress};
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

const BLOCK: usize = 128 << 10;
const BUNDLE_BLOCKS: usize = 768;
const SHIFT: usize = 50_001;
const LZ4HC: u8 = 3;
const RECORD: usize = 32;

/// Writes two LZ4HC bundles of the data in real ones, repeated. The second lacks the start of the
/// first, which changes every block throughout. Gives the plain size.
pub fn shifted_bundles(real: &Files, pair: &[PathBuf; 2]) -> Result<u64> {
    let real = real
        .values()
        .map(|bundle| unbundle(bundle))
        .collect::<Result<Vec<_>>>()?
        .concat();
    let plain: Vec<u8> = real
        .iter()
        .cycle()
        .take(BLOCK * BUNDLE_BLOCKS + SHIFT)
        .copied()
        .collect();
    for (path, plain) in pair.iter().zip([&plain, &plain[SHIFT..]]) {
        let (mut table, mut blocks) = (vec![0; 16], Vec::new());
        table.extend((plain.len().div_ceil(BLOCK) as u32).to_be_bytes());
        for block in plain.chunks(BLOCK) {
            let packed = compress(block, Some(CompressionMode::HIGHCOMPRESSION(12)), false)?;
            table.extend(
                [block.len(), packed.len()]
                    .map(|size| (size as u32).to_be_bytes())
                    .as_flattened(),
            );
            table.extend([0, LZ4HC]);
            blocks.extend(packed);
        }
        let mut header = b"UnityFS\0\0\0\0\x065.x.x\x002019.3.0f1\0".to_vec();
        header.extend(((header.len() + 20 + table.len() + blocks.len()) as u64).to_be_bytes());
        header.extend(
            [table.len() as u32, table.len() as u32, 0x40]
                .map(u32::to_be_bytes)
                .as_flattened(),
        );
        fs::write(path, [header, table, blocks].concat())?;
    }
    Ok((plain.len() - SHIFT) as u64)
}

/// Writes two files of records. In the second, of each hundred blocks one is new, one has moved,
/// one has lost bytes and two have a field changed in every sixteenth record.
pub fn large_pair(size: u64, pair: &[PathBuf; 2]) -> Result<()> {
    let (mut old, mut new) = (File::create(&pair[0])?, File::create(&pair[1])?);
    let count = size as usize / BLOCK;
    for number in 0..count {
        let mut block = records(number);
        old.write_all(&block)?;
        let roll = noise(number, u32::MAX) as usize;
        match roll % 100 {
            0 => block = records(count + number),
            1 => block = records(roll / 100 % count),
            2 => drop(block.drain(BLOCK / 2..BLOCK / 2 + roll % 999)),
            3 | 4 => block
                .iter_mut()
                .step_by(16 * RECORD)
                .for_each(|byte| *byte = byte.wrapping_add(7)),
            _ => (),
        }
        new.write_all(&block)?;
    }
    Ok(())
}

/// Writes two folders of small files, of which every tenth is longer in the second.
pub fn many_files(count: usize, [old, new]: &[PathBuf; 2]) -> Result<()> {
    const PER_FOLDER: usize = 500;
    for number in 0..count {
        let name = format!(
            "assets/group_{}/sprite_{:08x}_{number}.asset",
            number / PER_FOLDER,
            noise(number, 0)
        );
        let (old, new) = (old.join(&name), new.join(&name));
        if number % PER_FOLDER == 0 {
            fs::create_dir_all(old.with_file_name(""))?;
            fs::create_dir_all(new.with_file_name(""))?;
        }
        fs::write(&old, &name)?;
        match number % 10 {
            0 => fs::write(new, name + " edited")?,
            _ => fs::hard_link(old, new)?,
        }
    }
    Ok(())
}

/// Numbers of mixed sizes, which compress to about half.
fn records(seed: usize) -> Vec<u8> {
    const MASKS: [u32; RECORD / 4] = [0xffff_ffff, 0xff, 0, 0xf, 0x3f80_ffff, 0xff_ffff, 1, 0xfff];
    let fields = (0..BLOCK as u32 / 4).zip(MASKS.iter().cycle());
    fields
        .flat_map(|(step, mask)| (noise(seed, step) & mask).to_le_bytes())
        .collect()
}

/// The plain bytes of an LZ4 bundle from Unity 6.
fn unbundle(bundle: &[u8]) -> Result<Vec<u8>> {
    ensure!(
        bundle.starts_with(b"UnityFS\0\0\0\0\x08"),
        "the corpus has a bundle of another format"
    );
    let word = |bytes: &[u8], at: usize| {
        u32::from_be_bytes([0, 1, 2, 3].map(|byte| bytes[at + byte])) as usize
    };
    let sizes = 18
        + bundle[18..]
            .iter()
            .position(|&byte| byte == 0)
            .context("no version")?
        + 9;
    let start = (sizes + 12).next_multiple_of(16);
    let end = start + word(bundle, sizes);
    let table = decompress(&bundle[start..end], Some(word(bundle, sizes + 4) as i32))?;
    let (mut plain, mut at) = (Vec::new(), end.next_multiple_of(16));
    for entry in table[20..].chunks(10).take(word(&table, 16)) {
        let packed = &bundle[at..at + word(entry, 4)];
        at += packed.len();
        match entry[9] {
            LZ4HC => plain.extend(decompress(packed, Some(word(entry, 0) as i32))?),
            _ => plain.extend(packed),
        }
    }
    Ok(plain)
}
