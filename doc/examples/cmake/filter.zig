/// One digit for each weight.
const digits = @embedFile("weights.txt");

pub fn mean(values: *const [3]f32) f32 {
    var sum: f32 = 0;
    var total: f32 = 0;
    inline for (values, digits[0..3]) |value, digit| {
        const weight: f32 = digit - '0';
        sum += weight * value;
        total += weight;
    }
    return sum / total;
}
