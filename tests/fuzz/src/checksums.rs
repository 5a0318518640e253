//! Mends the checksums in an input, which would otherwise keep the fuzzer from getting past them.

pub fn of_journal(bytes: &[u8]) -> Vec<u8> {
    let mut mended = Vec::new();
    for (number, record) in bytes.split(|byte| *byte == 0).enumerate() {
        match record.split_at_checked(9).filter(|_| number > 0) {
            Some((_, text)) => mended.extend([format!("{:08x}\n", crc32fast::hash(text)).as_bytes(), text].concat()),
            None => mended.extend(record),
        }
        mended.push(0);
    }
    mended
}

/// The input is taken as the body of one record.
pub fn of_history(body: &[u8]) -> Vec<u8> {
    [&(body.len() as u64).to_le_bytes()[..], &crc32fast::hash(body).to_le_bytes(), body].concat()
}

pub fn of_archive(bytes: &[u8]) -> Vec<u8> {
    let mut mended = bytes.to_vec();
    for header in mended.chunks_exact_mut(512).filter(|block| block[257..].starts_with(b"ustar")) {
        header[148..156].fill(b' ');
        let sum: u32 = header.iter().copied().map(u32::from).sum();
        header[148..156].copy_from_slice(format!("{sum:07o}\0").as_bytes());
    }
    mended
}
