"""The only writer of file, photo and event rows. Its methods note what they change, for the stages that follow."""
