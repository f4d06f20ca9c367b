#include "tests/support/servers/postgres_server.h"

#include <netinet/in.h>
#include <unistd.h>

#include <csignal>

#include "core/gallery/postgres/postgres.h"

namespace ventral::testing {
namespace {

namespace fs = std::filesystem;

// PostgreSQL refuses to run as root.
std::vector<std::string> Unprivileged(std::vector<std::string> words) {
  if (geteuid() == 0)
    words.insert(words.begin(),
                 {"/usr/bin/setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"});
  return words;
}

std::vector<std::string> PostgresCommand(std::vector<std::string> words) {
  words[0] = fs::directory_iterator("/usr/lib/postgresql")->path() / "bin" / words[0];
  return Unprivileged(std::move(words));
}

int FreePort() {
  const int probe = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  socklen_t size = sizeof(address);
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(probe, generic, size) != 0 || getsockname(probe, generic, &size) != 0)
    throw std::runtime_error("no port is free");
  close(probe);
  return ntohs(address.sin_port);
}

}  // namespace

PostgresServer::PostgresServer() : port_(FreePort()) {
  fs::permissions(folder_.path(), fs::perms::all);
  const std::string password = folder_.Write("password", kPassword);
  fs::permissions(password, fs::perms::others_read, fs::perm_options::add);
  const Outcome made = RunToEnd(PostgresCommand(
      {"initdb", "--no-sync", "--no-locale", "--encoding=UTF8", "--username=ventral",
       "--auth=password", "--pwfile=" + password, folder_ / "data"}));
  if (made.status != 0) throw std::runtime_error("initdb failed: " + made.err);
  Start();
}

PostgresServer::~PostgresServer() { Crash(); }  // NOLINT(bugprone-exception-escape)

std::string PostgresServer::UrlOf(const std::string& database) const {
  return "postgresql://ventral:" + std::string(kPassword) + "@127.0.0.1:" + std::to_string(port_) +
         "/" + database;
}

std::string PostgresServer::NewDatabase() {
  const std::string name = "test" + std::to_string(++databases_);
  Run(UrlOf("postgres"), "CREATE DATABASE " + name);
  return UrlOf(name);
}

void PostgresServer::Run(const std::string& url, const std::string& sql) {
  sql::Postgres(url, "BEGIN").RunScript(sql);
}

std::string PostgresServer::Pooled(const std::string& url) {
  const std::string port = std::to_string(FreePort());
  const std::string config = folder_.Write(
      "pgbouncer.ini",
      "[databases]\n* = host=127.0.0.1 user=ventral password=" + std::string(kPassword) + " port=" +
          std::to_string(port_) + "\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = " + port +
          "\nunix_socket_dir =\nauth_type = any\npool_mode = transaction\ndefault_pool_size = 1\n");
  fs::permissions(config, fs::perms::others_read, fs::perm_options::add);
  pooler_.emplace(Unprivileged({"/usr/sbin/pgbouncer", config}));
  Await("PgBouncer",
        [&] { return pooler_->folder().Read("stderr").find("process up") != std::string::npos; });
  return "postgresql://ventral@127.0.0.1:" + port + url.substr(url.rfind('/'));
}

void PostgresServer::Start() {
  process_.emplace(PostgresCommand({"postgres", "-D", folder_ / "data", "-h", "127.0.0.1", "-p",
                                    std::to_string(port_), "-k", ""}));
  Await("PostgreSQL", [&] {
    return !process_->Running() ||
           process_->folder().Read("stderr").find("ready to accept") != std::string::npos;
  });
  if (!process_->Running())
    throw std::runtime_error("PostgreSQL did not start: " + process_->Wait().err);
}

void PostgresServer::Crash() {
  SignalAll(SIGCONT);
  process_->Signal(SIGQUIT);
  process_->Wait();
}

void PostgresServer::SignalAll(int signal) {
  if (!process_->Running()) return;
  process_->Signal(signal);
  for (const pid_t child : process_->Children()) kill(child, signal);
}

}  // namespace ventral::testing
