fn main() -> std::process::ExitCode {
    playact::internal::cli::run()
}
