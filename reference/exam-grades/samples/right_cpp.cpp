// A right solution. It prints more decimals than the reference does.
#include <cmath>
#include <cstdio>

int main() {
    long long number, total = 0, count = 0;
    while (std::scanf("%lld", &number) == 1 && number != -1) {
        if (number < 0 || number > 100) {
            std::printf("ignored %lld\n", number);
        } else {
            total += number;
            count++;
        }
    }
    if (count == 0) {
        std::puts("no grades");
        return 0;
    }
    double average = static_cast<double>(total) / count;
    std::printf("count %lld\naverage %f\nrounded %ld\n", count, average, std::lround(average));
}
