"""A real one-node Slurm, on loopback, with all its files and its munge socket in one folder."""

import contextlib
import getpass
import ipaddress
import os
import socket
import subprocess
import time
from pathlib import Path

CONFIGURATION = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket,cred_expire=5
SlurmUser={user}
SlurmdUser={user}
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=100
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=32000 Gres=gpu:absent:1
PartitionName=first Nodes=localhost Default=YES
PartitionName=second Nodes=localhost
"""


def wait_until(condition, what):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.1)


def slurm(*words):
    return subprocess.run(words, capture_output=True, text=True, timeout=60).stdout


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return a.getsockname()[1], b.getsockname()[1]


def listening_addresses(ports):
    sockets = [
        line.split()
        for table in Path("/proc/net").glob("tcp*")
        for line in table.read_text().splitlines()[1:]
    ]
    local = [cells[1].split(":") for cells in sockets if cells[3] == "0A"]
    return [address for address, port in local if int(port, 16) in ports]


@contextlib.contextmanager
def running_slurm(folder, monkeypatch):
    # The daemons bind to whatever the host's name resolves to.
    addresses = {found[4][0] for found in socket.getaddrinfo(socket.gethostname(), None)}
    assert all(ipaddress.ip_address(each).is_loopback for each in addresses), (
        f"the host's name resolves to {addresses}, so Slurm would listen beyond loopback"
    )
    ports = free_ports()
    settings = CONFIGURATION.format(folder=folder, ports=ports, user=getpass.getuser())
    (folder / "slurm.conf").write_text(settings)
    (folder / "gres.conf").write_text("Name=gpu Type=absent File=/dev/null\n")
    (folder / "munge.key").touch(0o600)
    (folder / "munge.key").write_bytes(os.urandom(128))
    monkeypatch.setenv("SLURM_CONF", str(folder / "slurm.conf"))

    with contextlib.ExitStack() as stack:

        def start(program, *options):
            log = stack.enter_context((folder / f"{program}.log").open("w"))
            daemon = subprocess.Popen([f"/usr/sbin/{program}", *options], stdout=log, stderr=log)
            stack.callback(daemon.wait)
            stack.callback(daemon.terminate)

        def cancel_jobs():
            slurm("scancel", "--me")
            wait_until(lambda: not slurm("squeue", "--noheader"), "an empty queue")

        files = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]
        # It objects, unless forced, to a socket in a folder that only its owner can enter.
        start("munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files)
        wait_until((folder / "munge.socket").exists, "munged")
        start("slurmctld", "-D")
        start("slurmd", "-D", "-N", "localhost")
        wait_until(lambda: len(listening_addresses(ports)) == 2, "the daemons' ports")
        assert all(address.endswith("7F") for address in listening_addresses(ports))
        stack.callback(cancel_jobs)
        wait_until(lambda: "idle" in slurm("sinfo"), "an idle node")
        yield
