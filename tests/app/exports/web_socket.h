#pragma once

#include <QByteArray>

namespace phiscope::test {

/// As much of a WebSocket client as it takes to drive a browser on this machine. Any failure ends the program.
class WebSocket {
public:
    /// Connects to a port of the loopback address.
    WebSocket(quint16 port, const QByteArray& path, int patienceMilliseconds);
    WebSocket(const WebSocket&) = delete;
    WebSocket& operator=(const WebSocket&) = delete;
    ~WebSocket();

    void send(const QByteArray& text);
    QByteArray receive();

private:
    void write(const QByteArray& bytes) const;
    QByteArray read(qsizetype count) const;

    const int socket_;
    const int patienceMilliseconds_;
};

} // namespace phiscope::test
