use std::ops::Index;

/// A list of numbers for each index, all in one allocation.
#[derive(Clone, Debug, Default)]
pub struct Lists {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    /// `pairs` are an index below `count`, and an item of its list. The items keep their order.
    pub fn new(count: usize, pairs: &[(u32, u32)]) -> Self {
        let (mut starts, mut items) = (vec![0; count + 1], vec![0; pairs.len()]);
        for (index, _) in pairs {
            starts[*index as usize] += 1;
        }
        for index in 0..count {
            starts[index + 1] += starts[index];
        }
        for (index, item) in pairs.iter().rev() {
            starts[*index as usize] -= 1;
            items[starts[*index as usize] as usize] = *item;
        }
        Self { starts, items }
    }
}

impl Index<u32> for Lists {
    type Output = [u32];

    fn index(&self, index: u32) -> &[u32] {
        &self.items[self.starts[index as usize] as usize..self.starts[index as usize + 1] as usize]
    }
}
