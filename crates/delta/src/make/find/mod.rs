//! Finds the compressed streams in a file, and in those streams in turn.
//!
//! Containers are found by their signatures wherever they lie, so a bundle stored in an apk or a
//! PNG in a pack file of any format is found too. What does not decode is left as bytes. Only the
//! maker of a patch runs this: the patch tells a client where each stream is.

mod unity;

use crate::error::{Error, Result, sound};
use crate::format::{MAX_DEPTH, UNPACKED_MARGIN, UNPACKED_RATIO};
use crate::packing::png::{self, CHUNK_FRAME, IDAT, Rows};
use crate::packing::{MAX_STREAM, Packing, deflate};
use crate::pixels;
use crate::wire::Get;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

pub struct Stream {
    /// Where it lies in the file, or in the plain bytes of the stream around it.
    pub range: Range<usize>,
    pub packing: Packing,
    pub plain: Vec<u8>,
    pub inner: Vec<Stream>,
}

/// Is given each stream's packed bytes, and says whether to leave it packed.
pub type Skip<'a> = &'a mut dyn FnMut(&[u8]) -> bool;

/// The plain bytes that one side of a patch may unpack to beyond a multiple of its files' sizes.
pub struct Allowance(AtomicU64);

impl Allowance {
    /// The most that one file may take: a little more than the largest texture.
    const PER_FILE: u64 = 272 << 20;

    pub fn new() -> Allowance {
        Allowance(AtomicU64::new(UNPACKED_MARGIN))
    }

    /// The streams in `file`, in order, as far as they unpack to `limit` bytes or fewer.
    pub fn streams(&self, file: &[u8], limit: u64, skip: Skip) -> Vec<Stream> {
        let own = file.len() as u64 * UNPACKED_RATIO;
        let budget = limit.min(own + Self::PER_FILE.min(self.0.load(Ordering::Relaxed)));
        let streams = Search { budget, skip }.within(file, 1);
        let excess = unpacked_size(&streams).saturating_sub(own);
        let take = |left: u64| left.checked_sub(excess);
        let taken = self
            .0
            .try_update(Ordering::Relaxed, Ordering::Relaxed, take);
        if taken.is_ok() { streams } else { Vec::new() }
    }
}

pub fn unpacked_size(streams: &[Stream]) -> u64 {
    streams
        .iter()
        .map(|stream| stream.plain.len() as u64 + unpacked_size(&stream.inner))
        .sum()
}

/// The first place from `cut` on that splits no container in `window`, or as the error the size
/// that the window needs to tell. The file has `rest` bytes from the window's start.
pub fn clear_cut(window: &[u8], cut: usize, rest: usize) -> Result<usize, usize> {
    let budget = window.len() as u64 * UNPACKED_RATIO + Allowance::PER_FILE;
    let mut clear = cut;
    Search {
        budget,
        skip: &mut |_| true,
    }
    .starting_before(window, cut, |reach| {
        // A damaged container, or a signature by chance, may claim any size.
        if reach <= rest {
            clear = clear.max(reach);
        }
    });
    if clear <= window.len() {
        Ok(clear)
    } else {
        Err(clear)
    }
}

/// More than any container's header takes.
pub const MAX_HEADER: usize = 256 << 10;

/// Adds the streams of the container at a position, as far as they are sound.
type Reader = fn(&mut Search, &[u8], usize, &mut Finds) -> Result<()>;

const READERS: [(&[u8], Reader); 5] = [
    (b"PK\x03\x04", zip_member),
    (b"\x1f\x8b\x08", gzip_member),
    (b"\x89PNG\r\n\x1a\n", png_image),
    (b"UnityFS\0", unity::bundle),
    (pixels::MAGIC, texture),
];

struct Search<'a> {
    /// Failed attempts are charged too, so that no file makes the search itself slow.
    budget: u64,
    skip: Skip<'a>,
}

#[derive(Default)]
struct Finds {
    streams: Vec<Stream>,
    /// The end of the last stream, even a skipped one.
    end: usize,
    /// The end of the last container. If that is cut short, it is somewhere past the data's end.
    reach: usize,
}

impl Search<'_> {
    const ATTEMPT: u64 = 256;

    fn within(&mut self, data: &[u8], depth: usize) -> Vec<Stream> {
        let mut finds = self.starting_before(data, data.len(), |_| ());
        for stream in &mut finds.streams {
            let is_image = matches!(stream.packing, Packing::Png(_) | Packing::Pixels { .. });
            if depth < MAX_DEPTH && !is_image {
                stream.inner = self.within(&stream.plain, depth + 1);
            }
        }
        finds.streams
    }

    /// Reads the containers that start before `limit`, and tells `reached` the reach of each.
    fn starting_before(
        &mut self,
        data: &[u8],
        limit: usize,
        mut reached: impl FnMut(usize),
    ) -> Finds {
        let mut starts = Vec::new();
        for (signature, reader) in READERS {
            let found = memchr::memmem::find_iter(data, signature).take_while(|&at| at < limit);
            starts.extend(
                found
                    .take((self.budget / Self::ATTEMPT) as usize)
                    .map(|at| (at, reader)),
            );
        }
        starts.sort_by_key(|&(at, _)| at);
        let mut finds = Finds::default();
        for (at, reader) in starts {
            if at >= finds.end && self.spend(Self::ATTEMPT).is_ok() {
                // A failure only means that the rest of this container is bytes.
                let _ = reader(self, data, at, &mut finds);
                reached(finds.reach);
            }
        }
        finds
    }

    fn spend(&mut self, bytes: u64) -> Result<()> {
        self.budget = self.budget.checked_sub(bytes).ok_or(Error::Damaged)?;
        Ok(())
    }

    /// Runs a decoder that is given the most it may write.
    fn decode<T>(
        &mut self,
        run: impl FnOnce(usize, &mut Vec<u8>) -> Result<T>,
    ) -> Result<(T, Vec<u8>)> {
        let mut plain = Vec::new();
        let result = run(self.budget.min(MAX_STREAM as u64) as usize, &mut plain);
        self.spend(plain.len() as u64)?;
        Ok((result?, plain))
    }

    /// Decodes a stream whose plain size is known.
    fn unpack(&mut self, packing: Packing, mut packed: &[u8], size: usize) -> Result<Vec<u8>> {
        let run = |limit, plain: &mut Vec<u8>| {
            sound(size <= limit)?;
            packing.unpack(&mut packed, size, plain)
        };
        Ok(self.decode(run)?.1)
    }

    /// Whether to unpack the stream at `range`.
    fn wants(&mut self, data: &[u8], range: &Range<usize>, finds: &mut Finds) -> Result<bool> {
        sound(finds.end <= range.start)?;
        let packed = data.get(range.clone()).ok_or(Error::Damaged)?;
        finds.end = range.end;
        Ok(!(self.skip)(packed))
    }

    fn deflate(&mut self, data: &[u8], start: usize, finds: &mut Finds) -> Result<()> {
        let mut packed = data.get(start..).ok_or(Error::Damaged)?;
        let decoded = self.decode(|limit, plain| deflate::unpack(&mut packed, limit, plain));
        if packed.is_empty() {
            finds.reach = data.len() + 1;
        }
        let (sizes, plain) = decoded?;
        let range = start..start + sizes.packed;
        finds.reach = range.end;
        if self.wants(data, &range, finds)? {
            finds.push(range, Packing::Deflate, plain);
        }
        Ok(())
    }
}

impl Finds {
    fn push(&mut self, range: Range<usize>, packing: Packing, plain: Vec<u8>) {
        if !plain.is_empty() {
            self.streams.push(Stream {
                range,
                packing,
                plain,
                inner: Vec::new(),
            });
        }
    }
}

/// Deflate marks its own end, so the central directory, Zip64 and data descriptors do not matter.
fn zip_member(search: &mut Search, data: &[u8], at: usize, finds: &mut Finds) -> Result<()> {
    const ENCRYPTED: usize = 1;
    const DEFLATED: usize = 8;
    let header: [u8; 30] = (&data[at..]).array()?;
    let [flags, method, name, extra] =
        [6, 8, 26, 28].map(|at| usize::from(u16::from_le_bytes([header[at], header[at + 1]])));
    sound(flags & ENCRYPTED == 0 && method == DEFLATED)?;
    search.deflate(data, at + header.len() + name + extra, finds)
}

fn gzip_member(search: &mut Search, data: &[u8], at: usize, finds: &mut Finds) -> Result<()> {
    const MAX_TEXT: usize = 4096;
    let mut rest = &data[at..];
    let flags = rest.array::<10>()?[3];
    let [checksum, extra, name, comment, reserved] =
        [2, 4, 8, 16, 0xe0].map(|bit| flags & bit != 0);
    sound(!reserved)?;
    if extra {
        let length = u16::from_le_bytes(rest.array()?);
        rest = rest.get(length.into()..).ok_or(Error::Damaged)?;
    }
    for _ in 0..u8::from(name) + u8::from(comment) {
        skip_text(&mut rest, MAX_TEXT)?;
    }
    search.deflate(
        data,
        data.len() - rest.len() + 2 * usize::from(checksum),
        finds,
    )
}

fn png_image(search: &mut Search, data: &[u8], at: usize, finds: &mut Finds) -> Result<()> {
    const SIGNATURE: usize = 8;
    let header: [u8; 21] = (&data[at + SIGNATURE..]).array()?;
    let [
        _,
        _,
        _,
        _,
        b'I',
        b'H',
        b'D',
        b'R',
        a,
        b,
        c,
        d,
        ..,
        depth,
        colour,
        _,
        _,
        interlaced,
    ] = header
    else {
        return Err(Error::Damaged);
    };
    let channels = [1, 0, 3, 1, 2, 0, 4]
        .get(usize::from(colour))
        .ok_or(Error::Damaged)?;
    let bits = usize::from(depth) * channels;
    let length = (u32::from_be_bytes([a, b, c, d]) as usize)
        .saturating_mul(bits)
        .div_ceil(8);
    let rows = Rows::new(length, bits.div_ceil(8))
        .filter(|_| interlaced == 0)
        .unwrap_or(Rows::UNKNOWN);

    let (mut start, mut end) = (None, at + SIGNATURE);
    while let Some(&[a, b, c, d, ref kind @ ..]) =
        data.get(end..).and_then(|rest| rest.first_chunk::<8>())
    {
        search.spend(CHUNK_FRAME as u64)?;
        if kind == IDAT {
            start.get_or_insert(end);
        } else if start.is_some() || kind == b"IEND" {
            break;
        }
        end = end
            .saturating_add(CHUNK_FRAME)
            .saturating_add(u32::from_be_bytes([a, b, c, d]) as usize);
    }
    finds.reach = end.saturating_add(CHUNK_FRAME);
    let range = start.ok_or(Error::Damaged)?..end;
    if search.wants(data, &range, finds)? {
        let mut packed = &data[range.clone()];
        let (_, plain) =
            search.decode(|limit, plain| png::unpack(rows, &mut packed, limit, plain))?;
        finds.push(range, Packing::Png(rows), plain);
    }
    Ok(())
}

fn texture(search: &mut Search, data: &[u8], at: usize, finds: &mut Finds) -> Result<()> {
    let mut rest = &data[at..];
    let [width, height] = pixels::read_header(&mut rest).map_err(|_| Error::Damaged)?;
    let (packing, mut start) = (Packing::Pixels { width }, data.len() - rest.len());
    let rows = pixels::strip_size(width) / (4 * width);
    for top in (0..height).step_by(rows) {
        finds.reach = start + pixels::MAX_STRIP_HEAD;
        let range = start..start + pixels::strip_length(&data[start..])?;
        (start, finds.reach) = (range.end, range.end);
        if search.wants(data, &range, finds)? {
            let plain = search.unpack(
                packing,
                &data[range.clone()],
                4 * width * rows.min(height - top),
            )?;
            finds.push(range, packing, plain);
        }
    }
    Ok(())
}

/// Passes over text that ends with a NUL within `limit` bytes.
fn skip_text(rest: &mut &[u8], limit: usize) -> Result<()> {
    let end = memchr::memchr(0, &rest[..limit.min(rest.len())]).ok_or(Error::Damaged)?;
    *rest = &rest[end + 1..];
    Ok(())
}
