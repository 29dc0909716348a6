import os
import shlex
import unittest

from lab import LabTest

CSIM_MPI = shlex.quote(os.environ["CSIM_MPI"])
MPIRUN = ("mpirun --quiet --oversubscribe --host localhost --mca btl self,tcp "
          "--mca btl_tcp_if_include lo --mca oob_tcp_if_include lo --mca pml ob1"
          + (" --allow-run-as-root" if os.geteuid() == 0 else ""))


@unittest.skipUnless(os.path.exists(os.environ["CSIM_MPI"]), "built without MPI")
class Cluster(LabTest):
    def test_ranks_give_the_output_of_one_machine(self):
        for command, status in [
                ("./lab --replications 6 --sweep Scale=1,2 --set Rows=9000 --set Histograms=1", 0),
                ("./lab --precision x=5% --set Trouble=crash", 1)]:
            self.assertEqual(self.everything(f"{MPIRUN} -n 3 {CSIM_MPI} {command}", status),
                             self.everything(command, status))

    def test_a_wrong_command_line_is_reported_once(self):
        errors = self.run_command(f"{MPIRUN} -n 3 {CSIM_MPI} ./lab --set Scal=1", 2).stderr
        self.assertEqual(errors.count("did you mean 'Scale'?"), 1)

    def test_a_rank_with_another_build_is_refused(self):
        other = self.folder / "other"
        other.write_bytes((self.folder / "lab").read_bytes() + b"\0")
        other.chmod(0o755)
        errors = self.run_command(f"{MPIRUN} -n 1 {CSIM_MPI} ./lab --replications 4 : "
                                  f"-n 1 {CSIM_MPI} ./other --replications 4", 1).stderr
        self.assertIn("another build of the model", errors)
