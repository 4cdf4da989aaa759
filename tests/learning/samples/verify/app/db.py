def connect():
    pass


def delete_user(uid):
    pass
