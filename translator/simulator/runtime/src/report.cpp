// Everything the runtime prints: device printf, failed assertions, crashes and its own faults.
#include <assert.h>
#include <execinfo.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <sys/wait.h>
#include <unistd.h>

#include <map>

#include "internal.hpp"

namespace uncuda_sim {
namespace {

// Kept by block, so that the output does not depend on which worker was faster.
struct DeviceOutput {
    std::recursive_mutex mutex;
    std::map<Bits, std::string> by_block;
    DeviceOutput() { atexit(flush_device_output); }
};
std::atomic<bool> has_device_output;

std::string formatted(const char *format, va_list arguments) {
    char *text;
    int length = vasprintf(&text, format, arguments);
    if (length < 0) return format;
    std::string result(text, length);
    free(text);
    return result;
}

std::string output_of(std::vector<std::string> command) {
    std::vector<char *> words;
    for (std::string &word : command) words.push_back(word.data());
    words.push_back(nullptr);
    int ends[2];
    if (pipe(ends)) return "";
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t child;
    bool started = !posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    std::string output;
    char buffer[4096];
    for (ssize_t count; (count = read(ends[0], buffer, sizeof buffer)) > 0;) output.append(buffer, count);
    close(ends[0]);
    if (started) waitpid(child, nullptr, 0);
    return output;
}

const struct {
    int number;
    const char *meaning;
} crashes[] = {
    {SIGSEGV, "invalid or misaligned memory access, or stack overflow,"},
    {SIGBUS, "invalid memory access"},
    {SIGFPE, "integer division by zero or overflow"},
    {SIGILL, "trap"},
    {SIGTRAP, "trap"},
};
struct sigaction previous_actions[NSIG];

void on_crash(int number) {
    for (auto crash : crashes)
        if (on_device && crash.number == number)
            fault("%s in %s%s", crash.meaning, describe_thread(threadIdx).c_str(),
                  sanitizing() ? (", at " + calling_source_line()).c_str() : "; --sanitize finds the line");
    sigaction(number, &previous_actions[number], nullptr);
    raise(number);
}

} // namespace

// The innermost frame that is the user's own.
std::string first_user_line(void *const *return_addresses, int count) {
    std::vector<std::string> command{"addr2line", "-i", "-e", "/proc/" + std::to_string(getpid()) + "/exe"};
    for (int index = 0; index < count; ++index) {
        char address[32];
        snprintf(address, sizeof address, "%p", static_cast<char *>(return_addresses[index]) - 1);
        command.push_back(address);
    }
    std::string lines = output_of(command);
    for (size_t start = 0, end; (end = lines.find('\n', start)) != std::string::npos; start = end + 1) {
        std::string line = lines.substr(start, end - start);
        line = line.substr(0, line.find(" (discriminator"));
        bool unknown = line.size() < 3 || line.back() == '?' || line.compare(line.size() - 2, 2, ":0") == 0;
        if (!unknown && !is_library_line(line)) return line;
    }
    return unknown_line;
}

bool is_library_line(const std::string &line) {
    size_t name = line.rfind('/');
    bool support_header = name != std::string::npos && name >= 7 && line.compare(name - 7, 7, "/uncuda") == 0 &&
                          line.find(".hpp:", name) != std::string::npos;
    for (const char *folder : {"/simulator/runtime/", "/cuda_cccl/include/", "/include/c++/", "/usr/include/"})
        if (line.find(folder) != std::string::npos) return true;
    return support_header;
}

std::string source_line(const void *return_address) {
    void *address = const_cast<void *>(return_address);
    return first_user_line(&address, 1);
}

std::string calling_source_line() {
    void *frames[32];
    return first_user_line(frames, backtrace(frames, 32));
}

std::string describe_thread(Coordinates thread) {
    if (!running_grid) return "host code";
    char place[128];
    snprintf(place, sizeof place, ", block (%u,%u,%u), thread (%u,%u,%u)", blockIdx.x, blockIdx.y, blockIdx.z, thread.x,
             thread.y, thread.z);
    return std::string("kernel ") + running_grid->kernel.name + place;
}

void watch_for_crashes() {
    static __thread bool watching;
    if (watching) return;
    watching = true;
    stack_t spare{create_fiber()->stack, 0, stack_bytes};
    sigaltstack(&spare, nullptr);
    static std::once_flag installed;
    std::call_once(installed, [] {
        struct sigaction action = {};
        action.sa_handler = on_crash;
        action.sa_flags = SA_ONSTACK;
        for (auto crash : crashes) sigaction(crash.number, &action, &previous_actions[crash.number]);
    });
}

int print(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    std::string text = formatted(format, arguments);
    va_end(arguments);
    if (!on_device) return fwrite(text.data(), 1, text.size(), stdout);
    DeviceOutput &output = immortal<DeviceOutput>();
    std::lock_guard<std::recursive_mutex> lock(output.mutex);
    output.by_block[blockIdx.x + gridDim.x * (blockIdx.y + Bits(gridDim.y) * blockIdx.z)] += text;
    has_device_output = true;
    if (uncuda_machine.amd) return text.size();
    int conversions = 0; // CUDA's printf counts arguments, not characters
    for (const char *at = format; (at = strchr(at, '%')) && at[1]; at += 2) conversions += at[1] != '%';
    return conversions;
}

void flush_device_output() {
    if (!has_device_output.exchange(false)) return;
    DeviceOutput &output = immortal<DeviceOutput>();
    std::lock_guard<std::recursive_mutex> lock(output.mutex);
    for (auto &[block, text] : output.by_block) fwrite(text.data(), 1, text.size(), stdout);
    output.by_block.clear();
}

void fault(const char *format, ...) {
    immortal<std::recursive_mutex>().lock(); // the first fault is the one reported
    va_list arguments;
    va_start(arguments, format);
    std::string message = formatted(format, arguments);
    va_end(arguments);
    flush_device_output();
    fflush(nullptr);
    fprintf(stderr, "uncuda: simulator error: %s\n", message.c_str());
    _exit(UNCUDA_FAULT_STATUS);
}

void fault_in_thread(const Site &site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    std::string message = formatted(format, arguments);
    va_end(arguments);
    fault("%s:%d: %s, in %s", site.file, site.line, message.c_str(), describe_thread(threadIdx).c_str());
}

void lacks(const char *what, Site site) { fault("%s:%d: the simulator lacks %s", site.file, site.line, what); }

void trap() {
    if (uncuda_machine.amd || !on_device) fault("trap in %s", describe_thread(threadIdx).c_str());
    fail_grid(launch_failure);
    abandon_block();
}

// CUDA ends the kernel and reports an error from then on. HIP ends the process.
void assertion_failed(const char *condition, const char *file, unsigned line, const char *function) {
    if (!on_device) __assert_fail(condition, file, line, function);
    fprintf(stderr, "%s:%u: %s: Assertion `%s` failed.\n", file, line, describe_thread(threadIdx).c_str(), condition);
    if (uncuda_machine.amd) {
        flush_device_output();
        fflush(nullptr);
        abort();
    }
    fail_grid(assertion);
    abandon_block();
}

} // namespace uncuda_sim
